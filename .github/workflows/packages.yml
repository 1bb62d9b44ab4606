name: Packages

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: ["packaging/**", "engine/**/native/**", "constraints.txt", ".github/workflows/packages.yml"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: debian:12 # a .deb runs on the system that built it, and on newer ones
    timeout-minutes: 40
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git xauth xvfb
      - uses: actions/checkout@v5
      - run: packaging/linux/install_tools.sh
      - run: python3 packaging/build.py
      - name: Install and try the package
        run: |
          apt-get install -y ./dist/*.deb
          xvfb-run -a python3 tools/smoke_test.py /usr/bin/tulkki
      - name: Try the wheel and the git install
        run: |
          git config --global --add safe.directory '*'
          tools/check_installs.sh
      - uses: actions/upload-artifact@v5
        with: { name: linux, path: dist/*.deb, if-no-files-found: error }

  windows:
    runs-on: windows-2025
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      - run: choco install nsis --yes --no-progress
      - run: python packaging/build.py
      - name: Install and try the package
        run: |
          Start-Process -Wait -FilePath (Get-Item dist\*-setup.exe).FullName -ArgumentList /S
          $folder = "$env:LOCALAPPDATA\Programs\Tulkki"
          python tools/smoke_test.py "$folder\tulkki.exe" --window "$folder\tulkki-window.exe"
      - uses: actions/upload-artifact@v5
        with: { name: windows, path: dist/*-setup.exe, if-no-files-found: error }

  macos:
    runs-on: macos-15
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      - run: python packaging/build.py
      - name: Mount and try the package
        run: |
          hdiutil attach -nobrowse -mountpoint "$RUNNER_TEMP/image" dist/*.dmg
          python tools/smoke_test.py "$RUNNER_TEMP/image/Tulkki.app/Contents/MacOS/tulkki"
      - uses: actions/upload-artifact@v5
        with: { name: macos, path: dist/*.dmg, if-no-files-found: error }
