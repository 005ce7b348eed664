# shellcheck shell=bash
# JetPack 6's tools on an x86-64 machine. Each is fetched once, into build-tools/.

need_jetpack_cmake_and_gcc() {
  need_packages g++-11-aarch64-linux-gnu
  need_python_tools cmake-3.22 cmake==3.22.1
  PATH=$PWD/build-tools/cmake-3.22/bin:$PATH
}

need_jetpack_cuda() {
  [[ ! -x build-tools/cuda-12.6/bin/nvcc ]] || return 0
  have micromamba || die "CUDA 12.6 comes from conda-forge: install micromamba and try again"
  say "installing CUDA 12.6 into build-tools/cuda-12.6"
  micromamba create --quiet --yes --prefix "$PWD/build-tools/cuda-12.6" \
    --override-channels --channel conda-forge \
    cuda-version=12.6 cuda-cccl cuda-cudart-dev cuda-cudart-static cuda-nvcc-impl
}

# Unpacks the arm64 libraries with a package database of its own, so the machine's is untouched.
need_aarch64_sysroot() {
  local root=$PWD/build-tools/aarch64 state=$PWD/build-tools/aarch64-apt file
  local packages=(libc6-dev libstdc++6 "${library_packages[@]}" "${test_library_packages[@]}")
  [[ $(cat "$root/installed" 2>/dev/null) != "${packages[*]}" ]] || return 0
  say "unpacking arm64 libraries into build-tools/aarch64"
  rm -rf "$root" "$state"
  mkdir -p "$root" "$state/lists/partial" "$state/archives/partial"
  touch "$state/status"
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state")
  "${apt[@]}" update || die "no arm64 package lists; Debian's sources have them, Ubuntu's do not"
  "${apt[@]}" install --yes --download-only --no-install-recommends "${packages[@]}"
  for file in "$state"/archives/*.deb; do dpkg-deb --extract "$file" "$root"; done
  # An absolute link would lead to this machine's own files.
  find "$root" -type l -lname '/*' | while read -r file; do
    ln -sfn "$root$(readlink "$file")" "$file"
  done
  rm -rf "$state"
  echo "${packages[*]}" >"$root/installed"
}
