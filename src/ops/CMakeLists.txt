esker_folder(ops PUBLIC esker_engine esker_hydrology PRECOMPILE <engine/op_type.h> <core/maths.h>)
# Lets loops marked "omp simd" run on vectors, selects included. Neither flag changes any value.
target_compile_options(esker_ops PRIVATE -fopenmp-simd -fno-trapping-math)
# Clang keeps some of those loops scalar, and would warn of each.
target_compile_options(esker_ops PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
