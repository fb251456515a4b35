cmake_minimum_required(VERSION 3.19)
project(casemill VERSION 1.1.0 DESCRIPTION "Process mining for event logs of any size" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
option(CASEMILL_TESTS "Build the tests" OFF)
option(CASEMILL_FUZZ "Build the fuzzers (needs Clang)" OFF)
option(CASEMILL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CASEMILL_SIMGRID "Build only the program, for a simulated cluster (see bench/simulate.sh)" OFF)
option(CASEMILL_WERROR "Treat warnings as errors" OFF)
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT CASEMILL_TESTS AND NOT CASEMILL_FUZZ AND NOT CASEMILL_SANITIZE)
  set(for_users ON)
endif()
option(CASEMILL_LTO "Optimise at link time" ${for_users})

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Contraction would round differently from one processor to the next, and results are the same bytes everywhere.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
                    -Wformat=2 -Wvla $<$<BOOL:${CASEMILL_WERROR}>:-Werror>)
if(CASEMILL_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(CASEMILL_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()
if(CASEMILL_LTO)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
endif()

include(CheckCSourceCompiles)
if(NOT CASEMILL_SIMGRID)
  find_package(MPI REQUIRED COMPONENTS C)
  set(HDF5_PREFER_PARALLEL ON)
  find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET expat>=2.2 jansson>=2.13 libbrotlidec liblz4 libxxhash>=0.8
                  libmicrohttpd>=0.9.71 libzip>=1.5 libzstd>=1.4 snappy zlib>=1.2.11)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)
find_path(UNISTRING_INCLUDE_DIR unistr.h REQUIRED)
find_package(Threads REQUIRED)

# The C library has iconv, but the header of GNU libiconv hides it if that lies beside another library's.
set(CMAKE_REQUIRED_INCLUDES ${HDF5_INCLUDE_DIRS} ${MPI_C_INCLUDE_DIRS} ${LIBRARIES_INCLUDE_DIRS} ${CSV_INCLUDE_DIR}
                            ${UNISTRING_INCLUDE_DIR})
check_c_source_compiles("#include <iconv.h>\nint main(void) { return !_LIBICONV_VERSION; }" iconv_is_gnu_libiconv)
if(iconv_is_gnu_libiconv)
  set(Iconv_IS_BUILT_IN FALSE)
  list(TRANSFORM CMAKE_REQUIRED_INCLUDES APPEND /.. OUTPUT_VARIABLE prefixes)
  list(APPEND CMAKE_PREFIX_PATH ${prefixes})
endif()
unset(CMAKE_REQUIRED_INCLUDES)
find_package(Iconv REQUIRED)

# The engine is all but the command line. The program, the shared library and the tests are made from it.
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER engine_sources EXCLUDE REGEX "/src/cli/|/node_modules/")
add_library(casemill_engine STATIC ${engine_sources})
target_include_directories(casemill_engine PUBLIC include src)
target_compile_definitions(casemill_engine PUBLIC _GNU_SOURCE CM_VERSION="${PROJECT_VERSION}")
set_source_files_properties(src/cli/main.c PROPERTIES COMPILE_DEFINITIONS CM_MPIRUN="${MPIEXEC_EXECUTABLE}")
target_link_libraries(casemill_engine PUBLIC PkgConfig::LIBRARIES ${CSV_LIBRARY} ${UNISTRING_LIBRARY} m)
target_include_directories(casemill_engine SYSTEM PUBLIC ${CSV_INCLUDE_DIR} ${UNISTRING_INCLUDE_DIR})
target_link_libraries(casemill_engine PUBLIC Iconv::Iconv Threads::Threads)
pkg_check_modules(ISAL IMPORTED_TARGET libisal) # optional: it inflates and deflates several times as fast as zlib
if(ISAL_FOUND)
  set_source_files_properties(src/files/stream/inflater.c src/formats/event_store/chunk.c
                              PROPERTIES COMPILE_DEFINITIONS CM_HAVE_ISAL)
  target_link_libraries(casemill_engine PUBLIC PkgConfig::ISAL)
endif()
include(src/report/page.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
if(CASEMILL_SIMGRID)
  include(bench/simgrid/simgrid.cmake)
  return()
endif()
target_link_libraries(casemill_engine PUBLIC MPI::MPI_C HDF5::HDF5)
add_executable(casemill ${cli_sources})
target_link_libraries(casemill PRIVATE casemill_engine)
add_custom_command(TARGET casemill POST_BUILD
                   COMMAND casemill --man-page > casemill.1
                   COMMAND casemill --bash-completion > casemill.bash
                   BYPRODUCTS casemill.1 casemill.bash)

add_library(casemill_library SHARED $<TARGET_OBJECTS:casemill_engine>)
target_include_directories(casemill_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(casemill_library PUBLIC MPI::MPI_C PRIVATE casemill_engine)
set_target_properties(casemill_library PROPERTIES OUTPUT_NAME casemill EXPORT_NAME casemill LINKER_LANGUAGE C
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

include(scripts/packaging.cmake)

if(CASEMILL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CASEMILL_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
