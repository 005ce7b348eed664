find_package(Threads REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)

# Declares the target prm_dep::NAME for a library that ships no CMake package everywhere.
function(prm_find_library name header)
  find_path(PRM_${name}_INCLUDE ${header} REQUIRED)
  find_library(PRM_${name}_LIBRARY ${name} REQUIRED)
  add_library(prm_dep::${name} UNKNOWN IMPORTED)
  set_target_properties(prm_dep::${name} PROPERTIES
    IMPORTED_LOCATION ${PRM_${name}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${PRM_${name}_INCLUDE})
endfunction()

prm_find_library(agg agg2/agg_basics.h)
prm_find_library(deflate libdeflate.h)
prm_find_library(matio matio.h)
prm_find_library(octomap octomap/OcTree.h)
prm_find_library(octomath octomap/math/Vector3.h)
prm_find_library(stb stb/stb_image.h)
prm_find_library(xxhash xxhash.h)
prm_find_library(yaml-cpp yaml-cpp/yaml.h)
