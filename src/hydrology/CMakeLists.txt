esker_folder(hydrology PUBLIC esker_core)
# Lets loops marked "omp simd" run on vectors, selects included. Neither flag changes any value.
target_compile_options(esker_hydrology PRIVATE -fopenmp-simd -fno-trapping-math)
# Clang keeps some of those loops scalar, and would warn of each.
target_compile_options(esker_hydrology PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
