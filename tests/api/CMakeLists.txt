# These see only the public headers and the shared library, as a user's program does.
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.c)
add_executable(esker_api_tests ${sources})
target_link_libraries(esker_api_tests PRIVATE esker::esker GTest::gmock GTest::gtest_main)
target_compile_definitions(esker_api_tests PRIVATE
  ESKER_SOURCE_DIR="${PROJECT_SOURCE_DIR}" ESKER_PROGRAM="$<TARGET_FILE:esker_cli>")
target_compile_options(esker_api_tests PRIVATE -O0)
add_dependencies(esker_api_tests esker_cli)
add_dependencies(esker_tests esker_api_tests)
gtest_discover_tests(esker_api_tests DISCOVERY_MODE PRE_TEST)
