# Embeds the page of src/report/page, with its libraries, in casemill_engine.
option(CASEMILL_FETCH_PAGE_LIBRARIES "Fetch the report's libraries with npm if they are missing" ON)

set(page_source ${CMAKE_CURRENT_LIST_DIR}/page)
set(page_libraries ${page_source}/libraries)
set(page_file ${PROJECT_BINARY_DIR}/page.html)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_source}/package-lock.json)

set(page_fetch_failure "CASEMILL_FETCH_PAGE_LIBRARIES is off")
if(CASEMILL_FETCH_PAGE_LIBRARIES)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/fetch-page-libraries.sh
                  TIMEOUT 180 OUTPUT_QUIET ERROR_VARIABLE page_fetch_failure)
endif()

file(GLOB page_library_files CONFIGURE_DEPENDS ${page_libraries}/*)
file(GLOB page_files CONFIGURE_DEPENDS ${page_source}/*.html ${page_source}/*.css ${page_source}/*.js
     ${page_source}/graph/*.js ${page_source}/live/*.js ${page_source}/live/*.css
     ${page_source}/views/*.js ${page_source}/views/*.css)
list(FILTER page_files EXCLUDE REGEX "\\.config\\.js$")
if(NOT page_library_files)
  message(WARNING "casemill will write no report.html, because the page's libraries are missing: "
                  "${page_fetch_failure}\nSee docs/report.md.")
endif()

# The list is rewritten only when it changes. So a file that goes, or comes with an old date, renews the page too.
file(GENERATE OUTPUT ${page_file}.parts CONTENT "${page_files};${page_library_files}")
add_custom_command(
  OUTPUT ${page_file}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${page_source} "-DFILES=${page_files}" -DOUTPUT=${page_file}
          -P ${CMAKE_CURRENT_LIST_DIR}/assemble.cmake
  DEPENDS ${page_file}.parts ${page_files} ${page_library_files} ${CMAKE_CURRENT_LIST_DIR}/assemble.cmake
  COMMENT "Assembling the report's page"
  VERBATIM)
target_sources(casemill_engine PRIVATE ${page_file})
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/report.c PROPERTIES
                            OBJECT_DEPENDS ${page_file} COMPILE_DEFINITIONS CM_PAGE_FILE="${page_file}")
