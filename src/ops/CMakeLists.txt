esker_folder(ops PUBLIC esker_engine PRIVATE esker_formats)
# Lets loops marked "omp simd" run on vectors, selects included. Neither flag changes any value.
target_compile_options(esker_ops PRIVATE -fopenmp-simd -fno-trapping-math)
