cmake_minimum_required(VERSION 3.25)
project(esker VERSION 0.1.0 LANGUAGES C CXX)

option(ESKER_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ESKER_BENCH "Offer the benchmark, as the target esker_bench" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# A fused multiply-add rounds once where a multiply and an add round twice, so it would give each CPU its own bits.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wno-missing-field-initializers)

include(cmake/Embed.cmake)
include(cmake/Folders.cmake)
include(cmake/Layout.cmake)

# Each folder may use those before it.
foreach(folder core formats engine ops mesh globe render recipe targets api)
  add_subdirectory(src/${folder})
endforeach()
add_subdirectory(apps/server)
add_subdirectory(apps/cli)
add_subdirectory(apps/reference EXCLUDE_FROM_ALL)
esker_lay_out()
add_subdirectory(python)

if(ESKER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ESKER_BENCH)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
