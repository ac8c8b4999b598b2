find_package(nlohmann_json REQUIRED)

esker_folder(commands PUBLIC esker_api esker_import esker_targets esker_render PRIVATE nlohmann_json::nlohmann_json)
target_precompile_headers(esker_commands PRIVATE <nlohmann/json.hpp> <engine/terrain.h> <recipe/load.h>)
# The work is done elsewhere, and this compiles much faster so.
target_compile_options(esker_commands PRIVATE -O1)
esker_compile_together(esker_commands)

esker_public_library(esker esker esker_api esker_commands)
