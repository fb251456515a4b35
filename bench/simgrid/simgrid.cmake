# The same engine and command line against SimGrid's MPI, which loads a copy of the program for each rank.
pkg_check_modules(SIMGRID REQUIRED IMPORTED_TARGET simgrid)
find_path(SMPI_INCLUDE_DIR smpi.h HINTS ${SIMGRID_INCLUDEDIR} PATH_SUFFIXES smpi REQUIRED)
target_include_directories(casemill_engine SYSTEM PUBLIC ${SMPI_INCLUDE_DIR})
target_link_libraries(casemill_engine PUBLIC PkgConfig::SIMGRID)

# Parallel HDF5 is bound to the real MPI.
list(FILTER engine_sources EXCLUDE REGEX "_h5\\.c$")
set_property(TARGET casemill_engine PROPERTY SOURCES ${engine_sources} ${CMAKE_CURRENT_LIST_DIR}/without_hdf5.c ${page_file})

option(CASEMILL_COUNT_WORK "Count each simulated rank's work (see bench/simgrid/clock.c)" ON)
if(CASEMILL_COUNT_WORK)
  target_compile_options(casemill_engine PRIVATE -fsanitize-coverage=trace-pc)
endif()

# Whatever function of MPI the engine calls, its work so far is charged first.
file(GLOB mpi_callers src/exchange/*.c)
set(prelude "#include <mpi.h>\n#include \"${CMAKE_CURRENT_LIST_DIR}/clock.h\"\n")
foreach(source ${mpi_callers})
  file(READ ${source} text)
  string(REGEX MATCHALL "MPI_[A-Z][a-z_]+\\(" calls "${text}")
  list(APPEND mpi_calls ${calls})
endforeach()
list(REMOVE_DUPLICATES mpi_calls)
foreach(call ${mpi_calls})
  string(APPEND prelude "#define ${call}...) (sim_charge_work(), ${call}__VA_ARGS__))\n")
endforeach()
file(CONFIGURE OUTPUT charging.h CONTENT "${prelude}")
set_property(SOURCE ${mpi_callers} PROPERTY COMPILE_OPTIONS -include ${PROJECT_BINARY_DIR}/charging.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${mpi_callers})

add_library(casemill MODULE ${cli_sources} ${CMAKE_CURRENT_LIST_DIR}/clock.c ${CMAKE_CURRENT_LIST_DIR}/all_to_all.c)
foreach(name cm_team_enter MPI_Init_thread MPI_Ialltoall MPI_Ialltoallv MPI_Wait MPI_Test)
  target_link_options(casemill PRIVATE -Wl,--wrap=${name})
endforeach()
target_link_options(casemill PRIVATE -Wl,-Bsymbolic-functions)
target_link_libraries(casemill PRIVATE casemill_engine)
target_link_options(casemill PRIVATE -Wl,--no-undefined)
set_target_properties(casemill PROPERTIES PREFIX "" SUFFIX "" C_VISIBILITY_PRESET default)
