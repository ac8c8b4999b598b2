# A parent with no build type, and with flags that would change the heights, given in each of the three ways.
cmake_minimum_required(VERSION 3.25)
project(job LANGUAGES C)

set(CMAKE_CXX_FLAGS "-ffast-math -march=native -fno-exceptions")
add_compile_options(-ffast-math -Werror)
add_compile_definitions(PARENT)
add_definitions(-march=native)
add_link_options(-ffast-math)

include(FetchContent)
FetchContent_Declare(esker GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(esker)

add_executable(job ../job.c)
target_link_libraries(job PRIVATE esker::esker)
