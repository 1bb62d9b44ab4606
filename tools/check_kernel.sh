#!/usr/bin/env bash
# Runs the kernel's tests on a build other than the installed one. For Debian, as root.
#   tools/check_kernel.sh sanitize   AddressSanitizer and UndefinedBehaviorSanitizer
#   tools/check_kernel.sh clang      needs clang
#   tools/check_kernel.sh simde      every x86 path, whatever the processor has; needs libsimde-dev
#   tools/check_kernel.sh arm        both NEON paths; needs clang, mmdebstrap, qemu-user and gcc-aarch64-linux-gnu
#   tools/check_kernel.sh windows    under Wine; needs clang, gcc-mingw-w64-x86-64, micromamba, wine
set -euo pipefail
cd "$(dirname "$0")/.."
python=${PYTHON:-python3}
work=$PWD/build/kernel-$1
rm -rf "$work/tulkki_engine"
mkdir -p "$work"
cp -r engine/tulkki_engine tests/engine/test_kernel.py "$work"
: >"$work/tulkki_engine/__init__.py" # the kernel's tests need NumPy alone
: >"$work/pytest.ini"

compute=$work/tulkki_engine/compute
sources=("$compute"/native/*.c "$compute"/native/paths/*.c)
flags=(-O2 -Wall -Wextra -Werror -DPy_LIMITED_API=0x030B0000)

build() {
    "$1" -std=gnu11 "${flags[@]}" "${@:2}" -shared -fPIC "${sources[@]}" -lm -o "$compute/_native.abi3.so"
}
# The arguments compile the arithmetic. The two files that need Windows' own headers are compiled
# for MinGW, whose headers are at hand; they take the same branches as with MSVC.
build_for_windows() {
    echo "== $*"
    for source in "${sources[@]}"; do
        local compiler=("$@")
        if [[ $1 == clang && $source == */@(module|pool).c ]]; then
            compiler=(clang --target=x86_64-w64-mingw32 -fms-extensions)
        elif [[ $* == *as_msvc.h* ]]; then # which allows any instruction anywhere, unlike clang
            case ${source##*/} in
            avx512*) compiler+=(-mavx512bw -mavx512vnni) ;;
            avx_vnni.c) compiler+=(-mavxvnni) ;;
            esac
        fi
        "${compiler[@]}" -std=c11 -Wvla "${flags[@]}" -DMS_WIN64 -isystem "$work/python/include" \
            -c "$source" -o "${source%.c}.o"
    done
    x86_64-w64-mingw32-gcc -shared "${sources[@]/%.c/.o}" "$work/python/python3.dll" -o "$compute/_native.pyd"
}
run() {
    (cd "$work" && "$@" -c '
import sys, pytest
from tulkki_engine.compute import _native
print(_native.__file__, _native.paths())
sys.exit(pytest.main(["-q", "-p", "no:cacheprovider", "test_kernel.py"]))')
}
export PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
headers=$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')

case $1 in
sanitize)
    build gcc -O1 -I"$headers" -fsanitize=address,undefined -fno-sanitize-recover=all
    run env LD_PRELOAD="$(gcc -print-file-name=libasan.so)" ASAN_OPTIONS=detect_leaks=0 "$python"
    ;;
clang)
    build clang -I"$headers"
    run "$python"
    ;;
simde)
    build gcc -O1 -I"$headers" -mavx2 -mfma -Wno-psabi -include tools/kernel_on_simde.h
    run "$python"
    ;;
windows)
    if [ ! -d "$work/python/Lib/site-packages/numpy" ]; then
        micromamba create -q -y -p "$work/python" --platform win-64 -c conda-forge python=3.11
        # Later versions of NumPy call functions that Wine 8 lacks.
        "$python" -m pip install -q --target "$work/python/Lib/site-packages" --only-binary=:all: \
            --python-version 3.11 --platform win_amd64 'numpy==2.1.*' pytest colorama
    fi
    export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES=winedbg.exe=d
    # Python under Wine accepts only pipes as its standard streams.
    in_wine() { : | wine "$work/python/python.exe" "$@" 2>&1 | cat; }

    # GCC does not align Windows' stack for AVX.
    build_for_windows x86_64-w64-mingw32-gcc -Wa,-muse-unaligned-vector-move
    run in_wine
    # MinGW's C headers need GCC's dialect. The kernel, which comes after them, does not see it.
    printf '#include <%s.h>\n' math setjmp stdlib string >"$work/as_clang_cl.h"
    echo '#undef __GNUC__' >>"$work/as_clang_cl.h"
    printf '%s\n' '#include "as_clang_cl.h"' '#undef __clang__' '#undef __forceinline' \
        '#define _setjmp unused_setjmp' >"$work/as_msvc.h"
    microsoft=(clang --target=x86_64-pc-windows-msvc -fgnuc-version=12 -mno-stack-arg-probe
        -D__USE_MINGW_ANSI_STDIO=0 -idirafter /usr/x86_64-w64-mingw32/include)
    build_for_windows "${microsoft[@]}" -include "$work/as_clang_cl.h"
    run in_wine
    build_for_windows "${microsoft[@]}" -include "$work/as_msvc.h" -mavx2 -mfma -mxsave
    run in_wine
    ;;
arm)
    root=$work/root
    if [ ! -d "$work/site" ]; then
        mmdebstrap --variant=extract --arch=arm64 --include=python3.11,libpython3.11-dev,libstdc++6 \
            bookworm "$root" /etc/apt/sources.list.d/*.sources
        "$python" -m pip install -q --target "$work/site" --only-binary=:all: --python-version 3.11 \
            --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 numpy pytest
    fi
    # Apple's compiler is a clang. The processor has no SME, on which qemu 7 and OpenBLAS disagree.
    for compiler in aarch64-linux-gnu-gcc "clang --target=aarch64-linux-gnu"; do
        # shellcheck disable=SC2086
        build $compiler -I"$root/usr/include/python3.11" -idirafter "$root/usr/include"
        run env PYTHONPATH="$work/site" qemu-aarch64 -cpu neoverse-n1 -L "$root" "$root/usr/bin/python3.11"
    done
    ;;
*)
    echo "usage: $0 sanitize|clang|simde|arm|windows" >&2
    exit 2
    ;;
esac
