#!/usr/bin/env bash
# Cross-builds the kernel tests for aarch64, and runs them under emulation. Arguments go to the test program.
# On Debian it needs g++-aarch64-linux-gnu and qemu-user. The arm64 libraries are unpacked into the build folder,
# since their packages cannot all be installed beside the machine's own.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=$PWD/build-aarch64
libraries=$folder/root/usr/lib/aarch64-linux-gnu

if [[ ! -f $folder/root/.unpacked ]]; then
  mkdir -p "$folder/root"
  (cd "$folder" && apt-get download -qq libhwy{1,-dev}:arm64) || {
    echo "apt has no arm64 packages; as root, run: dpkg --add-architecture arm64 && apt-get update" >&2
    exit 1
  }
  for package in "$folder"/*.deb; do dpkg-deb --extract "$package" "$folder/root"; done
  touch "$folder/root/.unpacked"
fi

# The remaining libraries are headers, which serve any architecture. Unused functions are dropped at link time.
compile=(aarch64-linux-gnu-g++ -std=c++20 -fopenmp -ffunction-sections -Wall -Wextra -Wno-restrict -Wno-psabi
  -DFMT_HEADER_ONLY -Iinclude -Isrc -Isrc/kernels -Itests -isystem "$folder/root/usr/include" -idirafter /usr/include)
objects=()
for source in src/kernels/*.cpp src/core/{error,matrix,text}.cpp tests/kernels/*.cpp tests/support/catch2_main.cpp; do
  objects+=("$folder/${source//\//-}.o")
  echo "compiling $source"
  "${compile[@]}" "$([[ $source == src/* ]] && echo -O3 || echo -O0)" -c "$source" -o "${objects[-1]}"
done
"${compile[@]}" "${objects[@]}" -Wl,--gc-sections -L"$libraries" -lhwy -o "$folder/test_kernels"

qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH="$libraries" "$folder/test_kernels" "$@"
