# Sets PRM_HAS_CUDA, and enables the language where it is wanted and present.

# The architectures among the arguments that this nvcc can compile for.
function(prm_known_architectures result)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE codes)
  string(REGEX MATCHALL "[0-9]+" known "${codes}")
  list(JOIN known "|" pattern)
  list(FILTER ARGN INCLUDE REGEX "^(${pattern})$")
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()

# Machine code for each common chip, and PTX of the newest for the chips to come.
function(prm_common_architectures result)
  prm_known_architectures(chips 75 80 86 87 89 90 100 110 120)
  list(POP_BACK chips newest)
  list(TRANSFORM chips APPEND -real)
  set(${result} ${chips} ${newest} PARENT_SCOPE)
endfunction()

# This machine's GPUs. Failing that sm_75, whose PTX the driver can compile for any later chip.
function(prm_local_architectures result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE listing ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" chips "${listing}")
  string(REPLACE "." "" chips "${chips}")
  list(REMOVE_DUPLICATES chips)
  prm_known_architectures(chips ${chips})
  if(NOT chips)
    set(chips 75)
  endif()
  set(${result} ${chips} PARENT_SCOPE)
endfunction()

set(PRM_HAS_CUDA OFF CACHE INTERNAL "")
if(NOT PRM_CUDA)
  return()
endif()

if(DEFINED ENV{CUDACXX} AND NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER $ENV{CUDACXX} CACHE FILEPATH "CUDA compiler" FORCE)
endif()
find_program(CMAKE_CUDA_COMPILER nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH
             PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
if(NOT CMAKE_CUDA_COMPILER)
  message(WARNING "No CUDA compiler was found: building for the CPU alone.")
  return()
endif()

execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_banner)
if(nvcc_banner MATCHES "release ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_LESS 12)
  message(WARNING "${CMAKE_CUDA_COMPILER} is CUDA ${CMAKE_MATCH_1}, and C++20 needs 12 or later: "
                  "building for the CPU alone. Set CUDACXX to a newer nvcc.")
  unset(CMAKE_CUDA_COMPILER CACHE)
  return()
endif()

if(PRM_ALL_GPUS)
  prm_common_architectures(CMAKE_CUDA_ARCHITECTURES)
elseif(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  prm_local_architectures(CMAKE_CUDA_ARCHITECTURES)
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
set(PRM_HAS_CUDA ON CACHE INTERNAL "")
set(PRM_CUDA_BIN ${CUDAToolkit_BIN_DIR} CACHE INTERNAL "For ./run lint")
message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")
