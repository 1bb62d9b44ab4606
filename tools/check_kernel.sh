#!/usr/bin/env bash
# Runs the kernel's tests on a build other than the installed one. For Debian, as root.
#   tools/check_kernel.sh sanitize   AddressSanitizer and UndefinedBehaviorSanitizer
#   tools/check_kernel.sh clang      needs clang
#   tools/check_kernel.sh arm        NEON; needs mmdebstrap, qemu-user and gcc-aarch64-linux-gnu
set -euo pipefail
cd "$(dirname "$0")/.."
python=${PYTHON:-python3}
work=$PWD/build/kernel-$1
rm -rf "$work/tulkki_engine"
mkdir -p "$work"
cp -r engine/tulkki_engine tests/engine/test_kernel.py "$work"
: >"$work/tulkki_engine/__init__.py" # the kernel's tests need NumPy alone
: >"$work/pytest.ini"

build() {
    "$@" -std=gnu11 -O2 -g -Wall -Wextra -Werror -shared -fPIC -DPy_LIMITED_API=0x030B0000 \
        "$work"/tulkki_engine/compute/native/*.c -lm -o "$work/tulkki_engine/compute/_native.abi3.so"
}
run() {
    (cd "$work" && "$@" -c '
import sys, pytest
from tulkki_engine.compute import _native
print(_native.__file__, _native.instruction_set())
sys.exit(pytest.main(["-q", "-p", "no:cacheprovider", "test_kernel.py"]))')
}
export PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
headers=$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')

case $1 in
sanitize)
    build gcc -I"$headers" -fsanitize=address,undefined -fno-sanitize-recover=all
    run env LD_PRELOAD="$(gcc -print-file-name=libasan.so)" ASAN_OPTIONS=detect_leaks=0 "$python"
    ;;
clang)
    build clang -I"$headers"
    run "$python"
    ;;
arm)
    root=$work/root
    if [ ! -d "$work/site" ]; then
        mmdebstrap --variant=extract --arch=arm64 --include=python3.11,libpython3.11-dev,libstdc++6 \
            bookworm "$root" /etc/apt/sources.list.d/*.sources
        "$python" -m pip install -q --target "$work/site" --only-binary=:all: --python-version 3.11 \
            --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 numpy pytest
    fi
    build aarch64-linux-gnu-gcc -I"$root/usr/include/python3.11" -idirafter "$root/usr/include"
    run env PYTHONPATH="$work/site" qemu-aarch64 -L "$root" "$root/usr/bin/python3.11"
    ;;
*)
    echo "usage: $0 sanitize|clang|arm" >&2
    exit 2
    ;;
esac
