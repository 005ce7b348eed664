# What `cmake --install` gives, and the packages that CPack makes of it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The archive keeps the libraries that it brings in lib/prm. Unlike DT_RUNPATH, DT_RPATH also
# serves their own dependencies.
set(bundle ${CMAKE_INSTALL_LIBDIR}/prm)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(prm PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib}/prm)
set_target_properties(libprm PROPERTIES INSTALL_RPATH $ORIGIN/prm)
target_link_options(prm PRIVATE LINKER:--disable-new-dtags)
target_link_options(libprm PRIVATE LINKER:--disable-new-dtags)

install(TARGETS prm)
install(TARGETS libprm EXPORT prm INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES app/api/include/prm.h TYPE INCLUDE)
install(DIRECTORY app/matlab DESTINATION ${CMAKE_INSTALL_DATADIR}/prm)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/prm)
write_basic_package_version_file(prmConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT prm NAMESPACE prm:: FILE prmConfig.cmake DESTINATION ${package})
install(FILES ${PROJECT_BINARY_DIR}/prmConfigVersion.cmake DESTINATION ${package})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME prm-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The prm project")
set(CPACK_PACKAGE_DESCRIPTION
    "Builds roadmaps of 2D and 3D occupancy maps on a GPU or CPU, and plans routes.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/bundle.cmake)
set(CPACK_PRM_BUNDLE ${bundle})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
include(CPack)
