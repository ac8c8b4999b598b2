# The target esker_page, which leaves the studio's page where the program looks for it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/studio/*)
set(page ${PROJECT_BINARY_DIR}/${esker_data_dir}/studio)
add_custom_command(OUTPUT ${page}/index.html
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DWORK=${PROJECT_BINARY_DIR}/npm -DOUT=${page}
    -P ${CMAKE_CURRENT_LIST_DIR}/Page.cmake
  DEPENDS ${sources} ${PROJECT_SOURCE_DIR}/package-lock.json ${CMAKE_CURRENT_LIST_DIR}/Page.cmake
  COMMENT "Building the studio's page" VERBATIM)
add_custom_target(esker_page ALL DEPENDS ${page}/index.html)
