# Notes the Debian or Ubuntu package as missing unless the variable `found` is true.
macro(prm_need found package)
  if(NOT ${found})
    list(APPEND prm_missing ${package})
  endif()
endmacro()

# Notes the package as too old if its version is known and below `least`.
macro(prm_need_version version least package)
  if(NOT "${version}" STREQUAL "" AND "${version}" VERSION_LESS ${least})
    list(APPEND prm_too_old "${package} is ${version}, and prm needs ${least} or later")
  endif()
endmacro()

macro(prm_find_package name least package)
  find_package(${name} QUIET ${ARGN})
  prm_need(${name}_FOUND ${package})
  prm_need_version("${${name}_VERSION}" ${least} ${package})
endmacro()

# Declares the target prm_dep::NAME for a library that ships no CMake package everywhere. Further
# arguments are other names of its file. Its version is that of the pkg-config file beside it.
macro(prm_find_library name least header package)
  find_path(PRM_${name}_INCLUDE ${header})
  find_library(PRM_${name}_LIBRARY NAMES ${name} ${ARGN})
  prm_need(PRM_${name}_INCLUDE ${package})
  prm_need(PRM_${name}_LIBRARY ${package})
  add_library(prm_dep::${name} UNKNOWN IMPORTED)
  set_target_properties(prm_dep::${name} PROPERTIES
    IMPORTED_LOCATION ${PRM_${name}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${PRM_${name}_INCLUDE})
  prm_pkg_config_version(prm_version ${name})
  prm_need_version("${prm_version}" ${least} ${package})
endmacro()

function(prm_pkg_config_version result name)
  get_filename_component(folder ${PRM_${name}_LIBRARY} DIRECTORY)
  string(TOLOWER ${name} name)
  set(line "")
  foreach(file ${folder}/pkgconfig/${name}.pc ${folder}/pkgconfig/lib${name}.pc)
    if(EXISTS ${file})
      file(STRINGS ${file} line REGEX "^Version:")
    endif()
  endforeach()
  string(REGEX MATCH "[0-9][0-9.]*" version "${line}")
  set(${result} "${version}" PARENT_SCOPE)
endfunction()

# The least versions follow Ubuntu 22.04, which is JetPack 6's system and the oldest that we check.
set(prm_missing "")
set(prm_too_old "")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  prm_need_version(${CMAKE_CXX_COMPILER_VERSION} 11 g++)
endif()
find_package(Threads REQUIRED)
prm_find_package(CLI11 2.1 libcli11-dev)
prm_find_package(fmt 8.1 libfmt-dev)
prm_find_package(HDF5 1.10.7 libhdf5-dev COMPONENTS C)
prm_find_package(JPEG 62 libjpeg-dev)
prm_find_package(nlohmann_json 3.10.5 nlohmann-json3-dev)
prm_find_package(PNG 1.6 libpng-dev)
prm_find_package(spdlog 1.9 libspdlog-dev)
prm_find_package(ZLIB 1.2 zlib1g-dev)

prm_find_library(agg 2.6 agg2/agg_basics.h libagg2-dev)
prm_find_library(deflate 1.10 libdeflate.h libdeflate-dev)
set(prm_geographic libgeographiclib-dev)
cmake_host_system_information(RESULT prm_release QUERY DISTRIB_UBUNTU_CODENAME)
if(prm_release STREQUAL jammy)
  set(prm_geographic libgeographic-dev)
endif()
prm_find_library(GeographicLib 1.52 GeographicLib/LocalCartesian.hpp ${prm_geographic} Geographic)
prm_find_library(hwy 0.16 hwy/highway.h libhwy-dev)
prm_find_library(matio 1.5.21 matio.h libmatio-dev)
prm_find_library(octomap 1.9 octomap/OcTree.h liboctomap-dev)
prm_find_library(octomath 1.9 octomap/math/Vector3.h liboctomap-dev)
prm_find_library(stb 0 stb/stb_image.h libstb-dev)
prm_find_library(uchardet 0.0.7 uchardet/uchardet.h libuchardet-dev)
prm_find_library(xxhash 0.8 xxhash.h libxxhash-dev)
prm_find_library(yaml-cpp 0.7 yaml-cpp/yaml.h libyaml-cpp-dev)
prm_find_library(zip 1.7 zip.h libzip-dev)

# Ubuntu 22.04's toml11 has its headers, but no CMake package.
find_path(PRM_toml11_INCLUDE toml.hpp)
prm_need(PRM_toml11_INCLUDE libtoml11-dev)
add_library(prm_dep::toml11 INTERFACE IMPORTED)
target_include_directories(prm_dep::toml11 INTERFACE ${PRM_toml11_INCLUDE})

# three.js is the same for every processor, so a cross build takes this machine's.
find_path(PRM_THREE three.min.js PATHS /usr/share/javascript/three NO_CMAKE_FIND_ROOT_PATH)
find_file(PRM_THREE_LICENCE libjs-three/copyright PATHS /usr/share/doc NO_CMAKE_FIND_ROOT_PATH)
prm_need(PRM_THREE libjs-three)
prm_need(PRM_THREE_LICENCE libjs-three)

if(SKBUILD OR (PRM_PYTHON_ENV AND EXISTS ${PRM_PYTHON_ENV}/bin/python))  # pip sets SKBUILD.
  if(NOT SKBUILD)
    set(Python_EXECUTABLE ${PRM_PYTHON_ENV}/bin/python)
  endif()
  find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
  prm_need(Python_FOUND python3-dev)
  set(PRM_HAS_PYTHON ON)
endif()

if(prm_missing)
  list(REMOVE_DUPLICATES prm_missing)
  list(JOIN prm_missing " " packages)
  message(FATAL_ERROR "System packages are missing. On Debian or Ubuntu, install them with\n"
                      "  sudo apt-get install ${packages}\n")
endif()
if(prm_too_old)
  list(JOIN prm_too_old "\n  " reasons)
  message(FATAL_ERROR "System packages are too old:\n  ${reasons}\n"
                      "Ubuntu 22.04, Debian 12 and their later releases have what prm needs.\n")
endif()
