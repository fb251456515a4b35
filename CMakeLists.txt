cmake_minimum_required(VERSION 3.18)
project(casemill VERSION 1.0.0 DESCRIPTION "Process mining for event logs of any size" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
option(CASEMILL_TESTS "Build the tests" OFF)
option(CASEMILL_FUZZ "Build the fuzzers (needs Clang)" OFF)
option(CASEMILL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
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

find_package(MPI REQUIRED COMPONENTS C)
set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
if(NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "casemill needs parallel HDF5 (libhdf5-openmpi-dev)")
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET expat jansson libxxhash libzstd zlib)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)

# The engine is all but the command line. The program, the shared library and the tests are made from it.
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER engine_sources EXCLUDE REGEX "/src/cli/|/node_modules/")
add_library(casemill_engine STATIC ${engine_sources})
target_include_directories(casemill_engine PUBLIC include src)
target_compile_definitions(casemill_engine PUBLIC _GNU_SOURCE CM_VERSION="${PROJECT_VERSION}")
target_link_libraries(casemill_engine PUBLIC MPI::MPI_C HDF5::HDF5 PkgConfig::LIBRARIES ${CSV_LIBRARY}
                                             ${UNISTRING_LIBRARY} m)
include(src/report/page.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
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
