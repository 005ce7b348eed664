# Notes the Debian or Ubuntu package as missing unless the variable `found` is true.
macro(prm_need found package)
  if(NOT ${found})
    list(APPEND prm_missing ${package})
  endif()
endmacro()

macro(prm_find_package name package)
  find_package(${name} QUIET ${ARGN})
  prm_need(${name}_FOUND ${package})
endmacro()

# Declares the target prm_dep::NAME for a library that ships no CMake package everywhere. Further
# arguments are other names of its file.
macro(prm_find_library name header package)
  find_path(PRM_${name}_INCLUDE ${header})
  find_library(PRM_${name}_LIBRARY NAMES ${name} ${ARGN})
  prm_need(PRM_${name}_INCLUDE ${package})
  prm_need(PRM_${name}_LIBRARY ${package})
  add_library(prm_dep::${name} UNKNOWN IMPORTED)
  set_target_properties(prm_dep::${name} PROPERTIES
    IMPORTED_LOCATION ${PRM_${name}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${PRM_${name}_INCLUDE})
endmacro()

set(prm_missing "")
find_package(Threads REQUIRED)
prm_find_package(CLI11 libcli11-dev)
prm_find_package(fmt libfmt-dev)
prm_find_package(HDF5 libhdf5-dev COMPONENTS C)
prm_find_package(JPEG libjpeg-dev)
prm_find_package(nlohmann_json nlohmann-json3-dev)
prm_find_package(PNG libpng-dev)
prm_find_package(spdlog libspdlog-dev)
prm_find_package(toml11 libtoml11-dev)
prm_find_package(ZLIB zlib1g-dev)

prm_find_library(agg agg2/agg_basics.h libagg2-dev)
prm_find_library(deflate libdeflate.h libdeflate-dev)
set(prm_geographic libgeographiclib-dev)
cmake_host_system_information(RESULT prm_release QUERY DISTRIB_UBUNTU_CODENAME)
if(prm_release STREQUAL jammy)
  set(prm_geographic libgeographic-dev)
endif()
prm_find_library(GeographicLib GeographicLib/LocalCartesian.hpp ${prm_geographic} Geographic)
prm_find_library(hwy hwy/highway.h libhwy-dev)
prm_find_library(matio matio.h libmatio-dev)
prm_find_library(octomap octomap/OcTree.h liboctomap-dev)
prm_find_library(octomath octomap/math/Vector3.h liboctomap-dev)
prm_find_library(stb stb/stb_image.h libstb-dev)
prm_find_library(uchardet uchardet/uchardet.h libuchardet-dev)
prm_find_library(xxhash xxhash.h libxxhash-dev)
prm_find_library(yaml-cpp yaml-cpp/yaml.h libyaml-cpp-dev)
prm_find_library(zip zip.h libzip-dev)

# three.js is the same for every processor, so a cross build takes this machine's.
find_path(PRM_THREE three.min.js PATHS /usr/share/javascript/three NO_CMAKE_FIND_ROOT_PATH)
find_file(PRM_THREE_LICENCE libjs-three/copyright PATHS /usr/share/doc NO_CMAKE_FIND_ROOT_PATH)
prm_need(PRM_THREE libjs-three)
prm_need(PRM_THREE_LICENCE libjs-three)

if(SKBUILD OR (PRM_PYTHON_ENV AND EXISTS ${PRM_PYTHON_ENV}/bin/python))  # pip sets SKBUILD.
  if(NOT SKBUILD)
    set(Python_EXECUTABLE ${PRM_PYTHON_ENV}/bin/python)
  endif()
  prm_find_package(Python python3-dev 3.10 COMPONENTS Interpreter Development.Module)
  set(PRM_HAS_PYTHON ON)
endif()

if(prm_missing)
  list(REMOVE_DUPLICATES prm_missing)
  list(JOIN prm_missing " " packages)
  message(FATAL_ERROR "System packages are missing. On Debian or Ubuntu, install them with\n"
                      "  sudo apt-get install ${packages}\n")
endif()
