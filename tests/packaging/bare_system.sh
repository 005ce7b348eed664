# shellcheck shell=bash
# A root folder with next to nothing in it, to build in or to run what was packed.

# shellcheck disable=SC1091
own_release=$(source /etc/os-release && echo "$VERSION_CODENAME")

# make_system FOLDER RELEASE [PACKAGE]: a fresh system that holds only apt, and that package. The
# release is one of this machine's distribution, and comes from the same mirrors.
make_system() {
  local bare=$PWD/build-tools/bare-$2${3:+-$3} list sources=()
  system=$1
  if [[ ! -e $bare/ready ]]; then
    need_packages mmdebstrap
    as_root rm -rf "$bare" "$bare-apt"
    mkdir -p "$bare" "$bare-apt"
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/{debian,ubuntu}.sources; do
      [[ -s $list ]] || continue
      sources+=("$bare-apt/${list##*/}")
      sed "s/\b$own_release\b/$2/g" "$list" >"${sources[-1]}"
    done
    apt-config dump Acquire | sed -nE '/^Acquire::(Check-|https?::Proxy)/p' >"$bare-apt/options"
    say "making a bare system in $bare"
    as_root mmdebstrap --quiet --variant=apt --aptopt="$bare-apt/options" ${3:+"--include=$3"} \
      "$2" "$bare" "${sources[@]}"
    rm -r "$bare-apt"
    as_root touch "$bare/ready"
  fi
  as_root cp -a "$bare" "$system"
}

# The mounts are private to the command, so the system's folder can be removed afterwards.
on_system() {
  # shellcheck disable=SC2016
  as_root unshare --mount sh -c 'mount --rbind /dev "$0/dev" &&
    exec unshare --fork --pid --kill-child --mount-proc --root="$0" --wd=/tmp "$@"' "$system" "$@"
}
