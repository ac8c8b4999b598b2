find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(esker_cli ${sources})
set_target_properties(esker_cli PROPERTIES OUTPUT_NAME esker)
target_link_libraries(esker_cli PRIVATE esker_commands CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(esker_cli PRIVATE ESKER_VERSION="${PROJECT_VERSION}")
target_link_libraries(esker_cli PRIVATE esker_server)
target_include_directories(esker_cli PRIVATE ..)
esker_precompile(esker_cli <nlohmann/json.hpp> <engine/terrain.h> <recipe/load.h>)
# Nothing here is hot, and its headers are slow to optimise.
target_compile_options(esker_cli PRIVATE -O1)
esker_compile_together(esker_cli)
set_property(SOURCE memory.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)  # Its operators must not be inlined.

# The studio's gallery, where the program looks for it. Its page goes beside it: see `dev`.
file(GLOB_RECURSE examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*)
set(gallery ${PROJECT_BINARY_DIR}/${esker_data_dir}/examples)
add_custom_command(OUTPUT examples.stamp DEPENDS ${examples}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${gallery}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/examples ${gallery}
  COMMAND ${CMAKE_COMMAND} -E touch examples.stamp)
add_custom_target(esker_examples DEPENDS examples.stamp)
add_dependencies(esker_cli esker_examples)
