# These see only the public headers and the shared library, as a user's program does.
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.c)
add_executable(esker_api_tests ${sources})
target_link_libraries(esker_api_tests PRIVATE esker::esker GTest::gmock GTest::gtest_main)
target_compile_definitions(esker_api_tests PRIVATE
  ESKER_SOURCE_DIR="${PROJECT_SOURCE_DIR}" ESKER_PROGRAM="$<TARGET_FILE:esker_cli>")
target_compile_options(esker_api_tests PRIVATE -O0)
target_precompile_headers(esker_api_tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<gmock/gmock.h$<ANGLE-R>>")
esker_compile_together(esker_api_tests)
add_dependencies(esker_api_tests esker_cli)
add_dependencies(esker_tests esker_api_tests)
gtest_discover_tests(esker_api_tests DISCOVERY_MODE PRE_TEST)

# The manual's programs.
add_executable(esker_example_chunks ${PROJECT_SOURCE_DIR}/examples/programs/chunks.cpp)
add_executable(esker_example_ground ${PROJECT_SOURCE_DIR}/examples/programs/ground.c)
target_compile_options(esker_example_ground PRIVATE -std=c99 -pedantic-errors)
foreach(program esker_example_chunks esker_example_ground)
  target_link_libraries(${program} PRIVATE esker::esker)
  add_dependencies(esker_api_tests ${program})
endforeach()
set_property(SOURCE programs_test.cpp PROPERTY COMPILE_DEFINITIONS ESKER_LIBRARY="$<TARGET_FILE:esker>"
  ESKER_CHUNKS="$<TARGET_FILE:esker_example_chunks>" ESKER_GROUND="$<TARGET_FILE:esker_example_ground>")
