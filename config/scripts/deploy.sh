#!/usr/bin/env bash
# Copies the sources to a board and builds there.
set -euo pipefail
source config/scripts/common.sh

usage() {
  cat <<'TEXT'
usage: ./run deploy USER@HOST[:DIR] [COMMAND [ARG...]]

Copies the files that changed into DIR on the board (default: prm, in the home folder), removes
those that are gone, and runs `./run COMMAND` there (default: build). Other files on the board stay.
PRM_SSH replaces the ssh command, as in PRM_SSH='ssh -p 2222'.
TEXT
}

case ${1:-} in
  -h | --help) usage && exit 0 ;;
  '' | -*) usage >&2 && exit 2 ;;
esac
host=${1%%:*}
folder=prm
[[ $1 != *:?* ]] || folder=${1#*:}
folder=${folder#'~/'}
shift
(($# > 0)) || set -- build

need_packages git openssh-client rsync
git rev-parse --is-inside-work-tree >/dev/null || die "deploy needs a git checkout to list the sources"

# One connection serves every step, so that a password is asked for once.
scratch=$(mktemp -d)
read -ra ssh <<<"${PRM_SSH:-ssh}"
ssh+=(-o ControlMaster=auto -o ControlPersist=60 -o "ControlPath=$scratch/connection")
trap '"${ssh[@]}" -O exit "$host" 2>/dev/null || true; rm -rf "$scratch"' EXIT
on_board() { "${ssh[@]}" "$host" "$@"; }
printf -v there '%q' "$folder"

on_board "mkdir -p $there" || die "cannot log in to $host and create $folder; try: ${PRM_SSH:-ssh} $host"
on_board 'command -v rsync >/dev/null' || die "$host has no rsync; run there: sudo apt-get install rsync"
on_board "cd $there && { test -f .deployed || test -z \"\$(ls -A)\"; }" ||
  die "$host:$folder holds files that were not deployed; name a new folder, as in $host:prm-deployed"

# The board keeps the list of what was sent, so that only our own files are ever removed.
source_files | LC_ALL=C sort >"$scratch/sources"
on_board "cat $there/.deployed 2>/dev/null || true" | LC_ALL=C comm -23 - "$scratch/sources" |
  on_board "cd $there && xargs -r -d '\n' rm -fv --"
on_board "cat >$there/.deployed" <"$scratch/sources"

# Files are compared by content and stamped by the board's clock, which is often wrong, so that
# its build sees exactly the changed ones as new.
rsync --rsh="${ssh[*]}" --protect-args --checksum --links --executability --compress \
  --out-format='sent %n' --files-from="$scratch/sources" . "$host:$folder/"

# With a terminal, sudo on the board can ask for its password.
[[ ! -t 0 ]] || ssh+=(-t)
on_board "cd $there && ./run $(printf '%q ' "$@")"
