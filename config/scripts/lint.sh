#!/usr/bin/env bash
# Checks the given files, or every file of the project. Any warning is an error.
set -euo pipefail
source config/scripts/common.sh

database=build-lint
python_tools=build-tools/lint/bin

sort_files() {
  local file
  for file; do
    case $file in
      *.cpp | *.c) units+=("$file") ;;
      *.cu) cuda_units+=("$file") ;;
      *.hpp | *.cuh | *.h) headers+=("$file") ;;
      *.py | *.pyi)
        python+=("$file")
        [[ $file == tests/* ]] || typed_python+=("$file")
        ;;
      */.eslintrc.js) ;;
      *.js) javascript+=("$file") ;;
      *.sh | *.bash | *.sbatch) shell+=("$file") ;;
      *) if head -n 1 "$file" | grep -aqE '^#!.*[/ ](ba)?sh$'; then shell+=("$file"); fi ;;
    esac
  done
}

# each_in_parallel COMMAND... < FILES: {} stands for the file. Only a failure prints, all at once.
each_in_parallel() {
  # shellcheck disable=SC2016
  xargs -P "$(job_count)" -I {} \
    bash -c 'report=$("$@" 2>&1) || { printf "%s\n" "$report"; exit 1; }' - "$@"
}

# One command per file, or clang-tidy would read a file again for each target that holds it.
list_compile_commands() {
  cmake -S . -B "$database/all" -G Ninja -DPRM_BENCH=ON -DPRM_FUZZ=ON -DPRM_UNITY=OFF \
    -DPRM_PYTHON_ENV="$python_env" >/dev/null
  precompile_standard_headers
  jq --arg flags " ${shared_flags[*]} -include-pch '$PWD/$database/standard.pch'" \
    'map(select(.file | endswith(".cu") | not)) | unique_by(.file)
     | map(if (.file | endswith(".cpp")) and (.command | contains("-fsanitize") | not)
           then .command += $flags else . end)' \
    "$database/all/compile_commands.json" >"$database/compile_commands.json"
}

# Reading the standard headers is a third of clang-tidy's time, so it is done once for all C++
# units but the fuzzers. They must then share its flags.
shared_flags=(-O3 -fPIC)
precompile_standard_headers() {
  printf '#include <%s>\n' algorithm array atomic chrono cmath filesystem functional map memory \
    memory_resource mutex numeric optional span string thread variant vector >"$database/standard.hpp"
  clang++-22 -std=c++20 "${shared_flags[@]}" -DNDEBUG -fvisibility=hidden \
    -fvisibility-inlines-hidden -fno-math-errno -ffp-contract=off -fpch-instantiate-templates \
    "$database/standard.hpp" -o "$database/standard.pch"
}

# Headers are checked through the units that include them.
tidy() {
  printf '%s\n' "$@" | each_in_parallel clang-tidy-22 --quiet -p "$database" {}
}

# clang does not understand nvcc's flags, so these units get their own.
tidy_cuda() {
  local cuda
  cuda=$(sed -n 's|^PRM_CUDA_BIN:INTERNAL=\(.*\)/bin$|\1|p' "$database/all/CMakeCache.txt")
  if [[ -z $cuda ]]; then
    say "clang-tidy cannot read .cu files without the CUDA toolkit"
    return 1
  fi
  printf '%s\n' "$@" | each_in_parallel clang-tidy-22 --quiet {} -- -x cuda -std=c++20 -I "$PWD" \
    -I "$PWD/app/api/include" --cuda-host-only --cuda-path="$cuda" -isystem "$cuda/include/cccl" \
    -Wno-unknown-cuda-version
}

# Each folder of kernels may include only those before it.
layers='base model collision motion sampling roadmap update backend cpu search corners trajectory mission
        lanes planning vehicle tours fleet cuda'
layering() {
  awk -F '["/]' -v layers="$layers" '
    BEGIN { for (i = split(layers, names, " "); i > 0; --i) rank[names[i]] = i }
    FNR == 1 { split(FILENAME, path, "/") }
    path[1] == "kernels" && /^#include "/ &&
        !($2 == "kernels" && $3 in rank && rank[$3] <= rank[path[2]]) {
      print FILENAME ":" FNR ": " path[2] " may include only the folders before it in lint.sh"
      failed = 1
    }
    END { exit failed }' "$@"
}

# The page's scripts share one scope, so they are checked together whichever are given.
type_check_page() { tsc --project io/render/scene/page; }

# lint_with ARRAY COMMAND...: runs the command on the array's files, if there are any.
lint_with() {
  local -n files=$1
  ((${#files[@]} > 0)) || return 0
  local started=$SECONDS name=${2##*/}
  "${@:2}" "${files[@]}" || failed+=("$name")
  say "$name: ${#files[@]} files, $((SECONDS - started)) s"
}

need_packages "${lint_packages[@]}"
if (($# == 0)); then
  mapfile -t all < <(source_files)
  set -- "${all[@]}"
fi
units=() cuda_units=() headers=() python=() typed_python=() javascript=() shell=() failed=()
sort_files "$@"
# shellcheck disable=SC2034
formatted=("${units[@]}" "${cuda_units[@]}" "${headers[@]}")

if ((${#python[@]} > 0)); then need_python_tools lint "${lint_python_packages[@]}"; fi
if ((${#units[@]} + ${#cuda_units[@]} > 0)); then
  need_packages "${build_packages[@]}" "${test_packages[@]}"
  need_python_env
  list_compile_commands
fi

lint_with formatted clang-format-22 --dry-run --Werror
lint_with formatted layering
lint_with shell shellcheck --external-sources
lint_with python "$python_tools/ruff" check --quiet
lint_with typed_python "$python_tools/mypy" --disallow-untyped-defs --ignore-missing-imports \
  --no-error-summary
# Only Debian's own build of Node.js looks for Debian's modules.
NODE_PATH=/usr/share/nodejs lint_with javascript eslint --format unix
lint_with javascript type_check_page
lint_with units tidy
lint_with cuda_units tidy_cuda
((${#failed[@]} == 0)) || die "failed: ${failed[*]}"
