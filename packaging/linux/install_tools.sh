#!/usr/bin/env bash
# Installs what building the .deb needs on Debian or Ubuntu. Run it as root.
set -euo pipefail
cd "$(dirname "$0")/../.."
install() { DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"; }

apt-get update -qq
install appstream ca-certificates desktop-file-utils dpkg-dev gcc libc6-dev python3-dev python3-venv \
    shared-mime-info
# The package's Depends are read from the libraries that Qt links, so those must be here.
read -ra qt_libraries < <(PYTHONPATH=app python3 -c \
    'from tulkki.system_libraries import PACKAGES; print(*PACKAGES.values())')
install "${qt_libraries[@]}" libgssapi-krb5-2 libwayland-client0 libwayland-cursor0
