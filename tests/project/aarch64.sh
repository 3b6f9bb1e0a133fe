#!/usr/bin/env bash
# Builds for aarch64 in build-aarch64/, and runs the unit tests there under qemu-user. Arguments go
# to meson test, so they can name test programs. Needs Debian's qemu-user and g++-aarch64-linux-gnu.
set -euo pipefail
cd "$(dirname "$0")/../.."
out=$PWD/build-aarch64
root=$out/sysroot
libraries=$root/usr/lib/aarch64-linux-gnu

# Debian's arm64 libraries are unpacked into a folder, so the system's own packages stay as they are.
if [[ ! -e $root/complete ]]; then
  mkdir -p "$out"/apt/{lists,archives}/partial "$root"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o Dir::State::Lists="$out/apt/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$out/apt")
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends -y \
    libstdc++6 libboost-test-dev libmpfr-dev libgmp-dev libhwy-dev librandom123-dev \
    libfmt-dev nettle-dev libcli11-dev libtomlplusplus-dev nlohmann-json3-dev libcsv-dev \
    tao-pegtl-dev libtinygltf-dev libkainjow-mustache-dev
  # The cross compiler brings the C library's headers, and those of another version do not mix.
  rm -f "$out"/apt/archives/libc6-dev_*.deb
  for package in "$out"/apt/archives/*.deb; do
    dpkg-deb --extract "$package" "$root"
  done
  touch "$root/complete"
fi

# Tests start the program through a shell, which cannot run it without the emulator.
mkdir -p "$out/bin"
printf '#!/bin/sh\nexec qemu-aarch64 -L "%s" "%s" "$@"\n' "$root" "$out/ulpgauge" >"$out/bin/ulpgauge"
chmod +x "$out/bin/ulpgauge"

if [[ ! -f $out/build.ninja ]]; then
  cat >"$out/cross.ini" <<INI
[binaries]
cpp = 'aarch64-linux-gnu-g++'
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'
exe_wrapper = ['qemu-aarch64', '-L', '$root']

[properties]
sys_root = '$root'
pkg_config_libdir = ['$libraries/pkgconfig', '$root/usr/share/pkgconfig']
boost_includedir = '$root/usr/include'
boost_librarydir = '$libraries'
program_for_tests = '$out/bin/ulpgauge'

[built-in options]
cpp_args = ['--sysroot=$root']
cpp_link_args = ['--sysroot=$root', '-L$libraries']

[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
INI
  meson setup "$out" --cross-file "$out/cross.ini" -Dllvm=disabled -Dmpi=disabled
fi
meson test -C "$out" --suite unit --timeout-multiplier 10 --print-errorlogs "$@"
