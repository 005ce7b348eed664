# Sets PRM_HAS_CUDA, and enables the language where it is wanted and present.

# The architectures among the arguments that this nvcc can compile for.
function(prm_known_architectures result nvcc)
  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE codes)
  string(REGEX MATCHALL "[0-9]+" known "${codes}")
  list(JOIN known "|" pattern)
  list(FILTER ARGN INCLUDE REGEX "^(${pattern})$")
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()

# Machine code for each common chip, and PTX of the newest for the chips to come.
function(prm_common_architectures result)
  prm_known_architectures(chips ${CMAKE_CUDA_COMPILER} 75 80 86 87 89 90 100 110 120)
  list(POP_BACK chips newest)
  list(TRANSFORM chips APPEND -real)
  set(${result} ${chips} ${newest} PARENT_SCOPE)
endfunction()

# This machine's GPUs, such as 86.
function(prm_local_chips result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE listing ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" chips "${listing}")
  string(REPLACE "." "" chips "${chips}")
  list(REMOVE_DUPLICATES chips)
  set(${result} ${chips} PARENT_SCOPE)
endfunction()

# The release of an nvcc, or nothing if it does not say.
function(prm_cuda_release result nvcc)
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  string(REGEX MATCH "release ([0-9.]+)" found "${banner}")
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# Of the nvccs of CUDA 12 or later, the first that knows the most chips among the arguments.
# Failing that, an older one.
function(prm_find_nvcc result)
  string(REPLACE ":" ";" on_path "$ENV{PATH}")
  file(GLOB releases /usr/local/cuda-*)
  list(SORT releases COMPARE NATURAL ORDER DESCENDING)
  set(best_rank 0)
  foreach(folder ${CUDAToolkit_ROOT} $ENV{CUDA_HOME} $ENV{CUDA_PATH} ${CMAKE_PROGRAM_PATH}
          ${CMAKE_PREFIX_PATH} ${on_path} /usr/local/cuda /opt/cuda ${releases})
    unset(nvcc)
    find_program(nvcc nvcc PATHS ${folder} PATH_SUFFIXES bin NO_DEFAULT_PATH NO_CACHE)
    if(NOT nvcc)
      continue()
    endif()
    prm_cuda_release(release ${nvcc})
    set(rank 1)
    if(release VERSION_GREATER_EQUAL 12)
      prm_known_architectures(known ${nvcc} ${ARGN})
      list(LENGTH known count)
      math(EXPR rank "2 + ${count}")
    endif()
    if(rank GREATER best_rank)
      set(best_rank ${rank})
      set(${result} ${nvcc} CACHE FILEPATH "CUDA compiler" FORCE)
    endif()
  endforeach()
endfunction()

set(PRM_HAS_CUDA OFF CACHE INTERNAL "")
if(NOT PRM_CUDA)
  return()
endif()

if(DEFINED ENV{CUDACXX} AND NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER $ENV{CUDACXX} CACHE FILEPATH "CUDA compiler" FORCE)
endif()
prm_local_chips(local_chips)
if(NOT CMAKE_CUDA_COMPILER)
  prm_find_nvcc(CMAKE_CUDA_COMPILER ${local_chips})
endif()
if(NOT CMAKE_CUDA_COMPILER)
  message(WARNING "No CUDA compiler was found: building for the CPU alone.")
  return()
endif()

prm_cuda_release(release ${CMAKE_CUDA_COMPILER})
if(release AND release VERSION_LESS 12)
  message(WARNING "${CMAKE_CUDA_COMPILER} is CUDA ${release}, and C++20 needs 12 or later: "
                  "building for the CPU alone. Set CUDACXX to a newer nvcc.")
  unset(CMAKE_CUDA_COMPILER CACHE)
  return()
endif()

if(PRM_ALL_GPUS)
  prm_common_architectures(CMAKE_CUDA_ARCHITECTURES)
elseif(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  prm_known_architectures(CMAKE_CUDA_ARCHITECTURES ${CMAKE_CUDA_COMPILER} ${local_chips})
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75)  # The driver can compile its PTX for any later chip.
  endif()
endif()
foreach(chip IN LISTS local_chips)
  if(chip LESS 75 AND release VERSION_GREATER_EQUAL 13)
    message(WARNING "This machine's sm_${chip} GPU needs CUDA 12, as CUDA ${release} dropped it. To "
                    "use it, set CUDACXX to the nvcc of CUDA 12 and remove the build folder.")
  endif()
endforeach()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
set(PRM_HAS_CUDA ON CACHE INTERNAL "")
set(PRM_CUDA_BIN ${CUDAToolkit_BIN_DIR} CACHE INTERNAL "For ./run lint")
message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")
