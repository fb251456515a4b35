# Each fuzz_NAME.c is a libFuzzer program. A NAME.dict has words for it, and a folder NAME seeds.
# scripts/fuzz.sh builds and runs them.
add_library(fuzz_support STATIC ../unit/reading.c)
target_include_directories(fuzz_support PUBLIC ../unit)
target_link_libraries(fuzz_support PUBLIC casemill_engine)

file(GLOB fuzzers CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzz_support)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
