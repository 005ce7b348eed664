#!/usr/bin/env bash
# first_steps.sh RELEASE: runs the README's two commands on a bare system of that Debian release.
set -euo pipefail
source config/scripts/common.sh
source tests/packaging/bare_system.sh

work=$PWD/build-$1

# The system has neither this machine's compilers nor its ccache.
in_the_clone() {
  on_system env --chdir=/root/prm --unset=CC --unset=CXX --unset=CUDACXX \
    --unset=CMAKE_CXX_COMPILER_LAUNCHER --unset=CMAKE_CUDA_COMPILER_LAUNCHER \
    HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin "$@"
}

as_root rm -rf "$work"
make_system "$work" "$1"
# The commands download packages, so the system must find and trust what this machine does.
for path in /etc/hosts /etc/resolv.conf /etc/pip.conf /usr/local/share/ca-certificates; do
  [[ ! -e $path ]] || as_root cp -rL --parents $path "$system"
done
as_root mkdir "$system/root/prm"
source_files | tar --create --files-from=- | as_root tar --extract --directory="$system/root/prm"

in_the_clone ./run demo
in_the_clone build/prm verify build/office-roadmap.h5
in_the_clone test -s build/office-roadmap.png
in_the_clone ./run test
as_root rm -rf "$system"
