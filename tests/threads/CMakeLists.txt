# A program of its own, so that ThreadSanitizer needs only the library built.
add_executable(esker_thread_tests thread_test.cpp)
target_link_libraries(esker_thread_tests PRIVATE esker::esker GTest::gtest_main)
target_compile_options(esker_thread_tests PRIVATE -O0)
add_dependencies(esker_tests esker_thread_tests)
gtest_discover_tests(esker_thread_tests DISCOVERY_MODE PRE_TEST)
