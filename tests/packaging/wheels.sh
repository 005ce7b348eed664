#!/usr/bin/env bash
# Installs the Python package as users do, which builds the product twice, and then uses the
# repaired wheel on a system that holds nothing but Python.
set -euo pipefail
source config/scripts/common.sh
source tests/packaging/bare_system.sh

work=$PWD/build-wheels
last_commit=git+file://$PWD@$(git rev-parse HEAD)
CMAKE_BUILD_PARALLEL_LEVEL=$(job_count)
# pip keeps the wheel of a commit in its cache, so that it need not be built again to be repaired.
export CMAKE_BUILD_PARALLEL_LEVEL PIP_CACHE_DIR=$work/cache PIP_DISABLE_PIP_VERSION_CHECK=1
unset PYTHONPATH

# main_job ENVIRONMENT [RUNNER]: the package and the command must give the same roadmap, and the
# same in each environment.
main_job() {
  "${@:2}" "$1/bin/python" -c 'if True:
    import prm
    roadmap = prm.build("office.h5")
    roadmap.save("package.h5")
    print(roadmap, roadmap.graph.shape, roadmap.tour(roadmap.waypoints.points))'
  "${@:2}" "$1/bin/prm" build office.h5 -o command.h5 --plot roadmap.png --quiet
  "${@:2}" "$1/bin/prm" verify package.h5
  [[ -e $work/expected.h5 ]] || cp command.h5 "$work/expected.h5"
  cmp package.h5 "$work/expected.h5"
  cmp command.h5 "$work/expected.h5"
  as_root rm package.h5 command.h5 roadmap.png
}

# install_into NAME SOURCE BUILD: `prm devices` must then name that build.
install_into() {
  /usr/bin/python3 -m venv "$work/$1"
  "$work/$1/bin/pip" install --quiet "$2"
  [[ $("$work/$1/bin/prm" devices) =~ $3 ]] || die "the build in $work/$1 is not for $3"
  ls "$work/$1"/lib/python3*/site-packages/prm/{py.typed,_core.pyi} >/dev/null
  (cd "$work" && main_job "$work/$1")
}

need_python_tools wheels "${wheel_python_packages[@]}"
as_root rm -rf "$work"
mkdir "$work"
cp data/office.h5 "$work"

say "missing system packages"
hidden="-DCMAKE_IGNORE_PATH=/usr/include -DCMAKE_DISABLE_FIND_PACKAGE_Python=ON"
if CMAKE_ARGS="-DPRM_CUDA=OFF $hidden" build-tools/wheels/bin/pip wheel . --no-deps \
  --wheel-dir "$work" &>"$work/missing.log"; then
  die "the package was built without its headers"
fi
grep 'apt-get install .*libmatio-dev.* python3-dev' "$work/missing.log"

say "pip install .[survey] without CUDA"
CMAKE_ARGS=-DPRM_CUDA=OFF install_into cpu '.[survey]' 'no CUDA'
"$work/cpu/bin/prm-survey" data/site.laz -o "$work/site.h5" --quiet
"$work/cpu/bin/prm" info "$work/site.h5" >/dev/null

say "pip install git+file://... with CUDA"
install_into cuda "$last_commit" 'CUDA [0-9]'

say "the repaired wheel"
"$work/cuda/bin/pip" wheel --quiet "$last_commit" --wheel-dir "$work/wheels"
mv "$work"/wheels/prm_planner-*.whl "$work"
PATH=$PWD/build-tools/wheels/bin:$PATH auditwheel repair "$work"/prm_planner-*.whl \
  --wheel-dir "$work/wheels" 2>"$work/repair.log" || die "see $work/repair.log"
make_system "$work/system" "$own_release" python3-venv
cp -r "$work"/{office.h5,wheels} "$system/tmp"
on_system python3 -m venv /opt/python
on_system /opt/python/bin/pip install --quiet --no-cache-dir --no-index --find-links wheels \
  prm-planner
(cd "$system/tmp" && main_job /opt/python on_system)
as_root rm -rf "$system"
