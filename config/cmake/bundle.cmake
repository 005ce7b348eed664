# Run by CPack on the staged files. Puts into the archive every library that prm needs, with its
# licence, except the C and C++ runtimes, which must be the host's. A .deb names its needs instead.
cmake_policy(VERSION 3.22)
if(NOT CPACK_GENERATOR STREQUAL TGZ)
  return()
endif()

set(stage ${CPACK_TEMPORARY_DIRECTORY})
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${stage}/bin/prm RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|gcc_s|m|pthread|resolv|rt|stdc\\+\\+)\\.so")
file(MAKE_DIRECTORY ${stage}/${CPACK_PRM_BUNDLE}/licences)

foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} real)
  file(COPY_FILE ${real} ${stage}/${CPACK_PRM_BUNDLE}/${name})

  execute_process(COMMAND dpkg-query --search */${name} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" owner "${owner}")
  if(owner AND EXISTS /usr/share/doc/${owner}/copyright)
    file(COPY_FILE /usr/share/doc/${owner}/copyright ${stage}/${CPACK_PRM_BUNDLE}/licences/${owner})
  else()
    message(WARNING "The archive holds ${name} without its licence, which was not found.")
  endif()
endforeach()
