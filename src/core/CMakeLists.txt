find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

esker_folder(core PUBLIC fmt::fmt hwy::hwy PRIVATE TBB::tbb)
target_include_directories(esker_core PUBLIC ${PROJECT_SOURCE_DIR}/src)
# Leaves the targets that ESKER_SIMD names, none wider than kMaxLanes.
target_compile_definitions(esker_core PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)"
  HWY_COMPILE_ALL_ATTAINABLE)
# ThreadSanitizer would see the half of oneTBB that is in its headers, and not the library that orders it.
set_source_files_properties(parallel.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread SKIP_PRECOMPILE_HEADERS ON)
