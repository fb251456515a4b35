# Labels: unit, system, browser, fuzz, lint, acceptance, and slow. Run some with `ctest -L LABEL`.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CASEMILL_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python that has pytest, h5py and matplotlib")
set(CASEMILL_ARROW_PYTHON ${PROJECT_SOURCE_DIR}/.tools/arrow/bin/python
    CACHE FILEPATH "A Python that has pytest, pyarrow, DuckDB, Polars and pandas, for the tests that import pyarrow")

# Keeps Open MPI on this host, and quick to start and to fail.
set(test_environment
    CASEMILL=${PROJECT_BINARY_DIR}/casemill PYTHONDONTWRITEBYTECODE=1
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
    OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_odls_base_sigkill_timeout=0 OMPI_MCA_ess_singleton_isolated=1
    OMPI_MCA_orte_allowed_exit_without_sync=1 HWLOC_COMPONENTS=-gl)
if(CASEMILL_SANITIZE)
  list(APPEND test_environment CASEMILL_SANITIZED=1 UBSAN_OPTIONS=print_stacktrace=1 ASAN_OPTIONS=exitcode=99)
  target_sources(casemill PRIVATE leak_check.c)
endif()

# These also have the label slow. scripts/test.sh runs them last, if it has the time.
set(slow_tests
    acceptance_scale system_budget system_generate system_parquet system_questions system_scale system_select
    system_server system_simulated system_slow_rank system_slurm system_study system_wheel
    browser_diagrams browser_firefox browser_graphs browser_legible browser_map browser_pointing browser_state)

function(casemill_test name labels)
  if(name IN_LIST slow_tests)
    list(APPEND labels slow)
  endif()
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS "${labels}" TIMEOUT 600 ENVIRONMENT "${test_environment}")
endfunction()

# Each tests/unit/test_NAME.c is a program. The other C files there are shared by all of them.
file(GLOB unit_support CONFIGURE_DEPENDS unit/*.c)
list(FILTER unit_support EXCLUDE REGEX "/test_[^/]*$")
add_library(unit_support STATIC ${unit_support})
target_link_libraries(unit_support PUBLIC casemill_engine PkgConfig::CMOCKA)
target_compile_definitions(unit_support PUBLIC CM_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE unit_support)
  if(name MATCHES "_mpi$")
    target_sources(${name} PRIVATE $<$<BOOL:${CASEMILL_SANITIZE}>:leak_check.c>)
    foreach(ranks 1 2 3 7)
      casemill_test(${name}_${ranks} unit ${MPIEXEC_EXECUTABLE} -q --oversubscribe -np ${ranks} $<TARGET_FILE:${name}>)
    endforeach()
  else()
    casemill_test(${name} unit ${name})
  endif()
endforeach()

file(GLOB system_tests CONFIGURE_DEPENDS system/test_*.py)
foreach(source ${system_tests})
  get_filename_component(name ${source} NAME_WE)
  string(REPLACE "test_" "system_" name ${name})
  file(STRINGS ${source} needs_arrow REGEX "^import pyarrow")
  set(python ${CASEMILL_PYTHON})
  if(needs_arrow)
    set(python ${CASEMILL_ARROW_PYTHON})
  endif()
  casemill_test(${name} system ${python} -m pytest -q -rs -p no:cacheprovider ${source})
endforeach()

file(GLOB browser_tests CONFIGURE_DEPENDS browser/*.test.mjs)
foreach(source ${browser_tests})
  get_filename_component(name ${source} NAME_WE)
  casemill_test(browser_${name} browser node ${source})
endforeach()

casemill_test(fuzzers fuzz ${PROJECT_SOURCE_DIR}/scripts/fuzz.sh)

foreach(language c shell python javascript)
  casemill_test(lint_${language} lint ${PROJECT_SOURCE_DIR}/scripts/lint.sh ${language} ${PROJECT_BINARY_DIR})
endforeach()

set(acceptance ${PROJECT_SOURCE_DIR}/../shared/acceptance/check.py)
if(EXISTS ${acceptance})
  foreach(group core input report scale generate select models conformance formats questions explore faults budget)
    casemill_test(acceptance_${group} acceptance ${CASEMILL_PYTHON} ${acceptance} ${PROJECT_BINARY_DIR}/casemill ${group})
  endforeach()
endif()
