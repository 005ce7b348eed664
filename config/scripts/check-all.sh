#!/usr/bin/env bash
# The checks that are too slow for CI. Each keeps its build-* folder, so a second run is short.
set -euo pipefail
source config/scripts/common.sh
source config/scripts/toolchains.sh

steps=(
  asan tsan jetson-cuda aarch64 debian-13 random benchmarks examples packages wheels fetch-content
  fuzz
)

usage() {
  cat <<'TEXT'
usage: ./run check-all [STEP...]

  asan           the tests under AddressSanitizer and UndefinedBehaviorSanitizer
  tsan           the tests under ThreadSanitizer
  jetson-cuda    all CUDA sources for aarch64 and sm_87, with CUDA 12.6, GCC 11 and CMake 3.22
  aarch64        the build without CUDA, with GCC 11 and CMake 3.22; its tests under qemu-user
  debian-13      ./run demo and ./run test on a bare Debian 13
  random         3,000 more random pipelines, against their oracle
  benchmarks     the benchmarks build without a warning
  examples       the C and Java examples and the MATLAB functions
  packages       the archive and the .deb on a bare system; a project that uses find_package(prm)
  wheels         pip install, with CUDA and without; the repaired wheel on a bare system
  fetch-content  a project that gets the last commit through FetchContent
  fuzz           every fuzz target, briefly
TEXT
}

sanitized_tests() {
  cmake --preset "$1" >/dev/null
  compile "build-$1" all
  check "build-$1"
}

step_asan() {
  export LSAN_OPTIONS=suppressions=$PWD/config/scripts/leaks.supp:print_suppressions=0
  export UBSAN_OPTIONS=print_stacktrace=1
  sanitized_tests asan
}

step_tsan() { sanitized_tests tsan; }

step_random() {
  PRM_SEEDS=1000-3999 ./run test --label-regex random --timeout 7200
}

step_benchmarks() {
  ./run build -DPRM_WERROR=ON -DPRM_TESTS=ON -DPRM_BENCH=ON
  compile build tests/bench/all
}

# No CUDA runtime for aarch64 is to be had off the board, so nothing can be linked. CMake therefore
# meets nvcc as a native compiler, and only then is nvcc pointed at the cross compiler.
step_jetson-cuda() {
  local folder=build-jetson-cuda objects object
  need_jetpack_cmake_and_gcc
  need_jetpack_cuda
  need_aarch64_sysroot
  [[ -f $folder/build.ninja ]] || cmake --preset orin -B $folder -DPRM_WERROR=ON -DPRM_BENCH=ON \
    -DCMAKE_CUDA_COMPILER="$PWD/build-tools/cuda-12.6/bin/nvcc" >/dev/null
  cmake -S . -B $folder -DCMAKE_CUDA_FLAGS="-ccbin aarch64-linux-gnu-g++-11 \
    --target-directory x86_64-linux -Xcompiler=--sysroot=$PWD/build-tools/aarch64" >/dev/null
  mapfile -t objects < <(ninja -C $folder -t targets all | grep -o '^[^:]*\.cu\.o')
  for object in $(source_files | grep '\.cu$'); do
    [[ "${objects[*]} " == *"/${object##*/}.o "* ]] || die "$object is in no target"
  done
  compile $folder "${objects[@]}"
  for object in "${objects[@]}"; do
    readelf --file-header "$folder/$object" | grep -q AArch64 || die "$object is not for aarch64"
  done
  say "${#objects[@]} CUDA sources compile for aarch64 and sm_87"
}

step_aarch64() {
  need_packages qemu-user
  need_jetpack_cmake_and_gcc
  need_aarch64_sysroot
  cmake --preset cpu -B build-aarch64 --toolchain config/cmake/aarch64.cmake -DPRM_WERROR=ON \
    --no-warn-unused-cli >/dev/null
  compile build-aarch64 all
  check build-aarch64
}

step_debian-13() { tests/packaging/first_steps.sh trixie; }

step_examples() {
  need_packages "${example_packages[@]}"
  ./run test --label-regex 'examples|manual'
}

step_packages() {
  ./run build
  tests/packaging/packages.sh
}

step_wheels() { tests/packaging/wheels.sh; }

step_fetch-content() {
  cmake -S tests/packaging/consumer -B build-fetch-content -G Ninja \
    -DPRM_GIT_URL="file://$PWD" -DPRM_GIT_TAG="$(git rev-parse HEAD)" >/dev/null
  compile build-fetch-content plan
  check build-fetch-content
}

step_fuzz() {
  need_packages "${fuzz_packages[@]}"
  tests/fuzz/run 5
  tests/fuzz/run_surveys 5
}

for step; do
  [[ " ${steps[*]} " != *" $step "* ]] || continue
  if [[ $step == -h || $step == --help ]]; then usage && exit 0; fi
  usage >&2
  exit 2
done
(($# > 0)) || set -- "${steps[@]}"
need_packages git "${build_packages[@]}" "${test_packages[@]}"

table=() failures=0
for step; do
  say "check-all: $step"
  started=$SECONDS
  # Under `if` or `||`, bash would not stop the step at its first error.
  set +e
  (
    set -e
    "step_$step"
  )
  status=$?
  set -e
  result=passed
  if ((status != 0)); then result=FAILED failures=$((failures + 1)); fi
  table+=("$(printf '%-14s %s %5d s' "$step" $result $((SECONDS - started)))")
done
printf '%s\n' "${table[@]}"
((failures == 0))
