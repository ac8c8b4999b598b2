find_package(tomlplusplus REQUIRED)

esker_folder(recipe PUBLIC esker_engine esker_ops PRIVATE tomlplusplus::tomlplusplus PRECOMPILE <engine/op.h>)
# The work is done elsewhere, and this compiles faster so.
target_compile_options(esker_recipe PRIVATE $<$<CONFIG:Release>:-O1>)
