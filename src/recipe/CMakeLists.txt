find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

esker_folder(recipe PUBLIC esker_engine esker_ops
  PRIVATE esker_formats esker_city nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus PRECOMPILE <engine/op.h>)
# The work is done elsewhere, and this compiles faster so.
target_compile_options(esker_recipe PRIVATE $<$<CONFIG:Release>:-O1>)
