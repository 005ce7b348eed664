# shellcheck shell=bash disable=SC2034
# What each job needs, by the names that Debian 12 and 13 and Ubuntu 22.04 and 24.04 share.

library_packages=(
  libagg2-dev libcli11-dev libdeflate-dev libfmt-dev libhdf5-dev libhwy-dev libjpeg-dev
  libmatio-dev liboctomap-dev libpng-dev libpugixml-dev libspdlog-dev libstb-dev libtoml11-dev libuchardet-dev
  libxxhash-dev libyaml-cpp-dev libzip-dev nlohmann-json3-dev zlib1g-dev
)
if grep -qs jammy /etc/os-release; then # Ubuntu 22.04 has it under its older name.
  library_packages+=(libgeographic-dev)
else
  library_packages+=(libgeographiclib-dev)
fi
build_packages=(cmake g++ libjs-three ninja-build "${library_packages[@]}")

test_library_packages=(libgmock-dev libgtest-dev)
test_packages=(
  "${test_library_packages[@]}" parallel
  python3-h5py python3-networkx python3-numpy python3-pil python3-scipy python3-xxhash
  python3-yaml python3-dev python3-venv
)
# From PyPI, for the Python package and its tests, in versions that Python 3.10 to 3.13 share.
test_python_packages=(
  h5py==3.16.0 nanobind==3.1.0 numpy==2.2.6 rasterio==1.4.4 scipy==1.15.3
  chardet==7.8.0 dracopy==2.2.0 laspy==2.7.0 lazrs==0.8.2 mapbox-earcut==2.1.0 pyproj==3.7.1
  python-neo-lzf==0.3.5 tifffile==2025.5.10
  pymavlink==2.4.50 pypcd4==1.5.1 trimesh==5.2.6
)
# Ubuntu has Chromium only as a snap, which cannot read the tests' files.
if grep -qs '^ID=debian' /etc/os-release; then
  test_packages+=(chromium chromium-driver python3-selenium)
fi
example_packages=(default-jdk-headless libjna-java octave)
wheel_python_packages=(auditwheel==6.8.2 patchelf==0.19.3.0)
fuzz_packages=(clang-22 libclang-rt-22-dev)
fuzz_python_packages=(atheris==3.0.0)

# Ubuntu has version 22 of the clang tools only from LLVM's own repository.
lint_packages=(
  clang-22 clang-format-22 clang-tidy-22 eslint git jq libompl-dev node-typescript python3-venv
  shellcheck
)
lint_python_packages=(mypy==2.5.0 numpy==2.2.6 ruff==0.17.8)
