#!/usr/bin/env bash
# Packs build/, then uses the archive and the .deb on a system that holds nothing but apt.
set -euo pipefail
source config/scripts/common.sh
source tests/packaging/bare_system.sh

work=$PWD/build-packages

# main_job PRM: it must give what build/prm gave.
main_job() {
  on_system "$1" build office.h5 -o roadmap.h5 --plot roadmap.png --quiet
  on_system "$1" verify roadmap.h5
  cmp "$work/expected.h5" "$system/tmp/roadmap.h5"
  on_system rm roadmap.h5 roadmap.png
}

# consume NAME PREFIX
consume() {
  cmake -S tests/packaging/consumer -B "$work/consumer-$1" -G Ninja -DCMAKE_PREFIX_PATH="$2" \
    >/dev/null
  compile "$work/consumer-$1" plan
  check "$work/consumer-$1"
}

need_packages dpkg-dev file
as_root rm -rf "$work"
cpack --config build/CPackConfig.cmake -B "$work"
build/prm build data/office.h5 -o "$work/expected.h5" --backend cpu --quiet
make_system "$work/system" "$own_release"
cp data/office.h5 "$work"/prm_*.deb "$system/tmp"

say "the archive"
as_root tar -xzf "$work"/prm-*.tar.gz -C "$system/opt" --strip-components=1
main_job /opt/bin/prm
consume archive "$system/opt"
as_root rm -rf "$system"/opt/*

say "the .deb"
# apt works from outside, where the network is set up, and dpkg inside.
apt=(apt-get -qq -o "Dir=$system" -o "Dir::State::status=$system/var/lib/dpkg/status"
  -o APT::Sandbox::User=root)
as_root "${apt[@]}" update
as_root "${apt[@]}" install --yes --download-only --no-install-recommends "$work"/prm_*.deb
on_system sh -c 'DEBIAN_FRONTEND=noninteractive dpkg -i /var/cache/apt/archives/*.deb prm_*.deb' \
  >/dev/null
main_job /usr/bin/prm
cp "$work/consumer-archive/plan" "$system/tmp"
on_system ./plan | grep 'a route of'
on_system test -f /usr/share/prm/matlab/prm_build.m

say "cmake --install"
cmake --install build --prefix "$work/prefix" >/dev/null
consume installed "$work/prefix"
as_root rm -rf "$system"
