# Most of a file's compile time goes to headers, so the files of a folder share them in one unit.
function(prm_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    string(REGEX REPLACE "/[^/]+$" "/" path ${path})  # REMOVE_FILENAME crashes CMake 3.22.
    string(MAKE_C_IDENTIFIER ${path} folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

# Gives a target the project's language level, warnings and floating-point rules. Nothing may be
# fused into a multiply-add, or results would differ between machines.
function(prm_configure target)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS ON
    CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    CUDA_RUNTIME_LIBRARY Static)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  if(PRM_UNITY)
    # Deferred, since subfolders add their sources later.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL prm_unite_folders ${target})")
  endif()

  # The language level is a plain flag: CMake before 3.25.2 refuses C++20 in a target with CUDA.
  set(cxx -std=c++20 -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
          -ffp-contract=off -fno-math-errno -fno-trapping-math)
  set(cuda -std=c++20 --fmad=false --extended-lambda --expt-relaxed-constexpr
           -Xcompiler=-Wall,-ffp-contract=off)
  if(PRM_WERROR)
    list(APPEND cxx -Werror)
    list(APPEND cuda -Werror=all-warnings)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC 12 sees overlaps in std::string that are not there, and notes an old ABI change on Arm.
    list(APPEND cxx -Wno-restrict -Wno-psabi)
  endif()
  if(fmt_VERSION VERSION_LESS 9)
    # fmt 8 fails in a unit that formats a string with core.h and only then includes format.h.
    list(APPEND cxx --include=fmt/format.h)
  endif()
  if(PRM_SANITIZE)
    list(APPEND cxx -fsanitize=${PRM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${PRM_SANITIZE})
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${cxx}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda}>")
endfunction()

function(prm_add_layer target)
  add_library(${target} STATIC ${ARGN})
  prm_configure(${target})
endfunction()
