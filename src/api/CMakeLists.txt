find_package(nlohmann_json REQUIRED)

esker_folder(api PUBLIC esker_recipe esker_targets esker_render PRIVATE nlohmann_json::nlohmann_json)
target_precompile_headers(esker_api PRIVATE <nlohmann/json.hpp> <engine/terrain.h> <recipe/load.h>)
target_include_directories(esker_api PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(esker_api PUBLIC ESKER_INSIDE)
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS ESKER_VERSION="${PROJECT_VERSION}")
# The work is done elsewhere, and this compiles much faster so.
target_compile_options(esker_api PRIVATE -O1)
file(GLOB commands CONFIGURE_DEPENDS ../commands/*.cpp)
target_sources(esker_api PRIVATE ${commands})
esker_compile_together(esker_api)

# What other programs link. It exports the API and nothing else.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(esker SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
add_library(esker::esker ALIAS esker)
target_link_libraries(esker PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,esker_api>")
target_link_options(esker PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--no-undefined)
target_include_directories(esker INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# A project in C alone has no C++ compiler to ask.
target_compile_features(esker INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
set_target_properties(esker PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
