esker_folder(api PUBLIC esker_recipe esker_mesh esker_globe)
target_include_directories(esker_api PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(esker_api PUBLIC ESKER_INSIDE)
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS ESKER_VERSION="${PROJECT_VERSION}")
# The work is done elsewhere, and this compiles much faster so.
target_compile_options(esker_api PRIVATE -O1)
esker_compile_together(esker_api)

esker_public_library(esker_core_library core esker_api)
set_property(TARGET esker_core_library PROPERTY OUTPUT_NAME esker_core)
