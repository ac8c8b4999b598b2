cmake_minimum_required(VERSION 3.25)
project(pool LANGUAGES CXX)

find_package(esker 1.0 REQUIRED)
add_executable(pool ../../../examples/programs/pool.cpp)
target_link_libraries(pool PRIVATE esker::core)
