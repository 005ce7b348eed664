# shellcheck shell=bash
# A root folder with next to nothing in it, to run what was packed.

# make_system FOLDER [PACKAGE]: a fresh system that holds only apt, and that package.
make_system() {
  local bare=$PWD/build-tools/bare-system${2:+-$2} list sources=()
  system=$1
  if [[ ! -e $bare/ready ]]; then
    need_packages mmdebstrap
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/{debian,ubuntu}.sources; do
      [[ ! -s $list ]] || sources+=("$list")
    done
    say "making a bare system in $bare"
    as_root rm -rf "$bare"
    mkdir -p "$bare"
    # shellcheck disable=SC1091
    as_root mmdebstrap --quiet --variant=apt ${2:+"--include=$2"} \
      "$(source /etc/os-release && echo "$VERSION_CODENAME")" "$bare" "${sources[@]}"
    as_root touch "$bare/ready"
  fi
  as_root cp -a "$bare" "$system"
}

on_system() { as_root unshare --fork --pid --mount-proc --root="$system" --wd=/tmp "$@"; }
