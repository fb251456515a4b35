# The same engine and command line against SimGrid's MPI, which loads a copy of the program for each rank.
pkg_check_modules(SIMGRID REQUIRED IMPORTED_TARGET simgrid)
find_path(SMPI_INCLUDE_DIR smpi.h HINTS ${SIMGRID_INCLUDEDIR} PATH_SUFFIXES smpi REQUIRED)
target_include_directories(casemill_engine SYSTEM PUBLIC ${SMPI_INCLUDE_DIR})
target_link_libraries(casemill_engine PUBLIC PkgConfig::SIMGRID)

# Parallel HDF5 is bound to the real MPI.
list(FILTER engine_sources EXCLUDE REGEX "_h5\\.c$")
set_property(TARGET casemill_engine PROPERTY SOURCES ${engine_sources} ${CMAKE_CURRENT_LIST_DIR}/without_hdf5.c ${page_file})

add_library(casemill MODULE ${cli_sources})
target_link_libraries(casemill PRIVATE casemill_engine)
target_link_options(casemill PRIVATE -Wl,--no-undefined)
set_target_properties(casemill PROPERTIES PREFIX "" SUFFIX "" C_VISIBILITY_PRESET default)
