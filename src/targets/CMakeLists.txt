esker_folder(targets PUBLIC esker_engine esker_formats esker_city PRIVATE esker_mesh esker_render
  PRECOMPILE <engine/terrain.h> <formats/heightmap.h>)
esker_optimise_lightly(journal.cpp tileset.cpp)
set_property(SOURCE journal.cpp PROPERTY COMPILE_DEFINITIONS ESKER_VERSION="${PROJECT_VERSION}")
find_package(nlohmann_json REQUIRED)
target_link_libraries(esker_targets PRIVATE nlohmann_json::nlohmann_json)
esker_embed(esker_targets consumers/scripts)
