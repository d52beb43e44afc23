# For a tag, builds the application on each system, tries it, and attaches the three downloads.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # A Linux build runs only on a Linux that is as new as the one that built it.
          - { runner: ubuntu-22.04, system: linux, program: xpledger, archive: gztar }
          - { runner: macos-latest, system: macos, program: xpledger, archive: gztar }
          - { runner: windows-latest, system: windows, program: xpledger.exe, archive: zip }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install ".[app]"
      - run: pyinstaller --noconfirm application/xpledger.spec
      - run: python application/smoke.py dist/xpledger/${{ matrix.program }}
      - name: Pack it, with its links and permissions
        run: >-
          python -c "import shutil;
          shutil.make_archive('downloads/xpledger-${{ matrix.system }}', '${{ matrix.archive }}', 'dist', 'xpledger')"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: downloads/*

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: downloads
          merge-multiple: true
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --notes "See CHANGELOG.md."
      - run: gh release upload "$GITHUB_REF_NAME" downloads/* --clobber
