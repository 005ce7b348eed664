#!/usr/bin/env bash
# bench.sh FOLDER [NAME] [ARG...]: builds a benchmark and runs it in the caller's FOLDER.
set -euo pipefail
source config/scripts/common.sh

caller_dir=$1
shift
programs=$PWD/build/tests/bench
maps=$PWD/build/bench-maps

need_own_maps() {
  [[ ! -e $maps/complete ]] || return 0
  say "making the benchmark maps in $maps"
  /usr/bin/python3 data/make_benchmark_maps.py "$maps" --matlab
  touch "$maps/complete"
}

names_a_file() (
  cd "$caller_dir"
  for argument; do [[ ! -f $argument ]] || return 0; done
  return 1
)

# Standard output is for the figures.
{
  need_packages "${build_packages[@]}" "${test_packages[@]}"
  configure_for_this_machine -DPRM_TESTS=ON -DPRM_BENCH=ON
  case ${1:-} in
    gpu | routes | robots | updates | vehicles)
      compile build "$1_bench"
      set -- "$programs/$1_bench" "${@:2}"
      ;;
    matrix)
      compile build prm
      set -- /usr/bin/python3 "$PWD/tests/bench/scipy_matrix.py" "$PWD/build/prm" "${@:2}"
      ;;
    python | survey | fleet)
      need_python_env
      configure_for_this_machine -DPRM_PYTHON_ENV="$python_env"
      compile build prm_python
      export PYTHONPATH=$PWD/build/python
      if [[ $1 == python ]]; then
        compile build plan_loop
        set -- "$PWD/tests/bench/python_package.py" "$programs/libplan_loop.so" "${@:2}"
      else
        set -- "$PWD/tests/bench/$1.py" "${@:2}"
      fi
      set -- "$python_env/bin/python" -B "$@"
      ;;
    runs)
      compile build whole_runs
      need_own_maps
      set -- /usr/bin/python3 "$PWD/tests/bench/whole_runs.py" "$maps" --prm "$PWD/build/prm" \
        --library "$PWD/build/libprm.so" --context "$programs/cuda_context" "${@:2}"
      ;;
    *)
      compile build prm_bench
      if ! names_a_file "$@"; then
        need_own_maps
        set -- "$@" "$maps"/{city.mat,forest.h5,field.h5,hall.h5}
      fi
      set -- "$programs/prm_bench" "$@"
      ;;
  esac
} >&2
cd "$caller_dir"
exec "$@"
