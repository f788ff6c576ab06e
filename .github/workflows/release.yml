# Builds and tests the wheels, and for a tag attaches them to a draft release. pyproject.toml has the settings.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-14]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - uses: pypa/cibuildwheel@v3.3.0
      - name: Try a wheel where none of its libraries exist
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes debootstrap debian-archive-keyring poppler-utils
          sudo tests/package/wheel wheelhouse/*-cp311-*.whl
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl
  release:
    if: github.ref_type == 'tag'
    needs: wheels
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --notes "See CHANGELOG.md." ./*.whl
        env:
          GH_TOKEN: ${{ github.token }}
