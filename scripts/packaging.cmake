# What `cmake --install` and `cpack` deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# On a cluster, MPI and HDF5 come from modules. The installed files keep using those they were built with.
set_target_properties(casemill casemill_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS casemill)
if(SKBUILD)
  install(TARGETS casemill DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
endif()
install(TARGETS casemill_library EXPORT casemill-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/casemill TYPE INCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES ${PROJECT_BINARY_DIR}/casemill.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/casemill.bash RENAME casemill
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY bench slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/casemill USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE PATTERN run.sh EXCLUDE REGEX "/(simulate.sh|scale.py|simgrid)$" EXCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/casemill)
file(WRITE ${PROJECT_BINARY_DIR}/casemill-config.cmake [[
include(CMakeFindDependencyMacro)
find_dependency(MPI COMPONENTS C)
include(${CMAKE_CURRENT_LIST_DIR}/casemill-targets.cmake)
]])
write_basic_package_version_file(casemill-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT casemill-targets NAMESPACE casemill:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/casemill-config.cmake ${PROJECT_BINARY_DIR}/casemill-config-version.cmake
        DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The casemill project" CACHE STRING "The Maintainer field of the .deb")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, tzdata")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "graphviz, libopenmpi-dev")
include(CPack)
