#!/usr/bin/env bash
# Makes the source tarball, and builds it as the git wrap of another Meson project. One build
# serves both checks, since it takes minutes.
set -euo pipefail
source_dir=$1
# meson dist packs the last commit, and a tarball has none.
[[ -e $source_dir/.git ]] || exit 77
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

git clone -q "$source_dir" checkout
meson setup checkout/build checkout >/dev/null
meson dist -C checkout/build --no-tests --formats gztar
mkdir unpacked
tar -xf checkout/build/meson-dist/ulpgauge-*.tar.gz -C unpacked --strip-components 1
git -C unpacked init -q -b main
git -C unpacked add -A
git -C unpacked -c user.name=test -c user.email=test@example.invalid commit -qm tarball

cp -r unpacked/tests/project/meson_consumer consumer
cp unpacked/examples/own_kernel.cpp consumer
mkdir consumer/subprojects
cat >consumer/subprojects/ulpgauge.wrap <<WRAP
[wrap-git]
url = file://$scratch/unpacked
revision = main

[provide]
dependency_names = ulpgauge, ulpgauge-kernels
WRAP
cd consumer
meson setup build --buildtype plain --force-fallback-for ulpgauge >/dev/null
meson compile -C build
build/own_kernel
build/subprojects/ulpgauge/ulpgauge list force_at_site | grep 'norm(f) + tiny'
