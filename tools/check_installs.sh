#!/usr/bin/env bash
# Installs the last commit from a wheel and from a git URL, each with and without a C compiler,
# and has every one translate outside the checkout.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH
export QT_QPA_PLATFORM=offscreen
"${PYTHON:-python3}" -m venv venv

pip() { "$work/venv/bin/pip" --quiet --disable-pip-version-check --no-cache-dir "$@"; }

from_wheel() {
    rm -rf clone wheels
    git clone --quiet "$root" clone
    pip wheel --no-deps --wheel-dir wheels ./clone
    venv/bin/python - wheels/*.whl <<'PYTHON'
import re, sys, zipfile

names = zipfile.ZipFile(sys.argv[1]).namelist()
strays = [name for name in names if re.search(r"(^|/)tests?[/_]|\.(bin|safetensors|spm)$", name)]
sys.exit(f"FAILED: the wheel holds {strays}" if strays else 0)
PYTHON
    echo "ok: the wheel holds no tests or models ($(du -k wheels/*.whl | cut -f1) kB)"
    rm -rf clone
    pip install --constraint "$root/constraints.txt" wheels/*.whl
}

from_git() { pip install --constraint "$root/constraints.txt" "git+file://$root"; }

for source in from_wheel from_git; do
    echo "== $source, with a compiler"
    $source
    venv/bin/python "$root/tools/smoke_test.py" venv/bin/tulkki --no-pictures
    pip uninstall --yes tulkki

    echo "== $source, without one"
    CC=$work/no-such-compiler $source
    venv/bin/python "$root/tools/smoke_test.py" venv/bin/tulkki --no-kernel --no-pictures
    pip uninstall --yes tulkki
done
