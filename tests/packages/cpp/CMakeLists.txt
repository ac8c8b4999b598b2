cmake_minimum_required(VERSION 3.25)
project(job LANGUAGES CXX)

find_package(esker 1.0 REQUIRED)
add_executable(job ../job.cpp)
target_link_libraries(job PRIVATE esker::esker)
