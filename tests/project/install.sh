#!/usr/bin/env bash
# Installs a build under a scratch prefix, and uses it from outside the checkout.
set -euo pipefail
source_dir=$1 build_dir=$2
command -v cmake >/dev/null || exit 77
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

meson install -C "$build_dir" --no-rebuild --quiet --destdir "$scratch/root"
program=$(find "$scratch/root" -type f -path '*/bin/ulpgauge')
PKG_CONFIG_PATH=$(dirname "$(find "$scratch/root" -name ulpgauge.pc)")
export PKG_CONFIG_PATH

echo "The installed program does the main job from an empty folder, with every verdict as expected."
mkdir "$scratch/empty"
cd "$scratch/empty"
"$program" run --shipped
"$program" report results
for statement in D{1..5} F{1,2} M{1..10}; do
  grep -E "\($statement\) \| \**(held|proved|refuted)" results/report.md >/dev/null ||
    { echo "the report has no verdict on $statement"; exit 1; }
done

if [[ -e $build_dir/ulpgauge-lift ]]; then
  echo "The installed program finds its lifter."
  "$program" list "$source_dir/examples/rotate.c#rotate" | grep 'out_r0' >/dev/null
fi

echo "The installed headers need no others, and the kernels need no other package."
[[ -z $(pkg-config --libs --print-requires --print-requires-private ulpgauge-kernels) ]]
read -ra flags <<<"$(pkg-config --cflags ulpgauge-kernels)"
find "$scratch/root" -name '*.hpp' -printf '#include "%p"\n' |
  "${CXX:-c++}" -std=c++20 "${flags[@]}" -fsyntax-only -x c++ -

echo "A CMake project finds the library through pkg-config."
cp -r "$source_dir/tests/project/cmake_consumer" "$scratch/consumer"
cp "$source_dir/examples/own_kernel.cpp" "$scratch/consumer"
cd "$scratch/consumer"
cmake -S . -B build
cmake --build build
build/own_kernel
test -s results/index.html
