# These see only the public headers and esker::core, as a game does.
add_executable(esker_core_tests core_test.cpp executor_test.cpp)
target_link_libraries(esker_core_tests PRIVATE esker::core GTest::gmock GTest::gtest_main)
target_compile_options(esker_core_tests PRIVATE -O0)
esker_compile_together(esker_core_tests)

add_executable(esker_example_pool ${PROJECT_SOURCE_DIR}/examples/programs/pool.cpp)
target_link_libraries(esker_example_pool PRIVATE esker::core)

target_compile_definitions(esker_core_tests PRIVATE ESKER_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ESKER_PROGRAM="$<TARGET_FILE:esker_cli>" ESKER_POOL="$<TARGET_FILE:esker_example_pool>")
add_dependencies(esker_core_tests esker_example_pool)
add_dependencies(esker_tests esker_core_tests)
gtest_discover_tests(esker_core_tests DISCOVERY_MODE PRE_TEST)

# CMake is told where the three libraries are, and can find nothing else.
add_test(NAME Core.ConfiguresWithItsThreeLibrariesAlone COMMAND ${CMAKE_COMMAND} --fresh -G ${CMAKE_GENERATOR}
  -S ${PROJECT_SOURCE_DIR} -B ${CMAKE_CURRENT_BINARY_DIR}/alone -DESKER_CORE_ONLY=ON
  -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_FIND_ROOT_PATH=${CMAKE_CURRENT_BINARY_DIR}/nowhere
  -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY
  -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
  -Dfmt_DIR=${fmt_DIR} -Dhwy_DIR=${hwy_DIR} -Dtomlplusplus_DIR=${tomlplusplus_DIR})
