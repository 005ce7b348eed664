# shellcheck shell=bash
# What `run` and the scripts beside this one share. They all work from the top of the checkout.
source config/scripts/packages.sh

say() { printf 'run: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 1
}

have() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    die "there is no sudo here; run this as root, then try again: $*"
  fi
}

# Installs those of the Debian packages that are missing.
need_packages() {
  if ! have dpkg-query; then
    say "this is not Debian or Ubuntu, so nothing is installed; needed are: $*"
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f='${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing ${missing[*]}"
  as_root apt-get update -qq >&2 || say "some package lists are out of date; trying with those at hand"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "${missing[@]}" >&2
}

# need_python_tools NAME REQUIREMENT...: makes the virtual environment build-tools/NAME.
need_python_tools() {
  local folder=build-tools/$1
  shift
  [[ $(cat "$folder/installed" 2>/dev/null) != "$*" ]] || return 0
  need_packages python3-venv
  say "installing $* into $folder"
  /usr/bin/python3 -m venv --clear "$folder"
  "$folder/bin/pip" install --quiet --disable-pip-version-check "$@"
  echo "$*" >"$folder/installed"
}

# Where the Python package is built for and tested.
# shellcheck disable=SC2034
python_env=$PWD/build-tools/python
need_python_env() { need_python_tools python "${test_python_packages[@]}"; }

# One job per core, but no more than one per GB that is free: a Jetson has more cores than that.
job_count() {
  local cores free_gb
  cores=$(nproc)
  free_gb=$(awk '/^MemAvailable/ { print int($2 / 1e6) }' /proc/meminfo)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((free_gb < 1 ? 1 : free_gb < cores ? free_gb : cores))}"
}

if have ccache; then
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache
fi

preset_for_this_machine() {
  case $(tr '\0' ' ' 2>/dev/null </proc/device-tree/compatible) in
    *tegra234*) echo orin ;;
    *tegra264*) echo thor ;;
    *) echo default ;;
  esac
}

# Configures build/. Options given earlier stay in force, as CMake keeps them.
configure_for_this_machine() {
  if [[ -f build/CMakeCache.txt ]]; then
    cmake -S . -B build --log-level=NOTICE "$@"
  else
    cmake --preset "$(preset_for_this_machine)" --log-level=NOTICE -DPRM_TESTS=OFF "$@" >/dev/null
  fi
  if grep -q '^PRM_HAS_CUDA:INTERNAL=OFF' build/CMakeCache.txt; then
    say "************************************************************************"
    say "BUILDING FOR THE CPU ALONE. For the GPU, install CUDA 12 or later so that"
    say "nvcc is on the PATH or in /usr/local/cuda/bin, and run this again."
    say "************************************************************************"
  fi
}

# compile FOLDER TARGET...
compile() { cmake --build "$1" --parallel "$(job_count)" --target "${@:2}"; }

# check FOLDER [CTEST OPTION...]
check() {
  ctest --test-dir "$1" --parallel "$(job_count)" --output-on-failure --no-tests=error "${@:2}"
}

# The project's files as they are now, committed or not, one a line.
source_files() {
  local file
  git -c core.quotePath=false ls-files --cached --others --exclude-standard | while read -r file; do
    [[ ! -e $file ]] || echo "$file"
  done
}
