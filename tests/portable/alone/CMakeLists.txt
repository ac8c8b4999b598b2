# The least that makes the examples' heights. Of the formats and of globe it takes only what reads a PNG and the keys of
# a city; the linker drops the functions that would need the rest.
add_compile_options(-Werror -ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections)
set(src ${PROJECT_SOURCE_DIR}/src)

foreach(folder core engine ops recipe)
  add_subdirectory(${src}/${folder} ${folder})
endforeach()
set_source_files_properties(${src}/recipe/reference.cpp ${src}/recipe/toml_writer.cpp
  TARGET_DIRECTORY esker_recipe PROPERTIES HEADER_FILE_ONLY ON)

find_package(nlohmann_json REQUIRED)
find_library(ESKER_SPNG_LIBRARY spng REQUIRED)
find_path(ESKER_UTF8_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
set(formats codes decoded file gis output_file png raw_reader sentinels sidecar text_file)
list(TRANSFORM formats REPLACE ".+" "${src}/formats/\\0.cpp")
add_library(esker_formats STATIC ${formats} png_only.cpp ${src}/city/keys.cpp)
add_library(esker_globe ALIAS esker_formats)
esker_precompile(esker_formats)
target_include_directories(esker_formats SYSTEM PRIVATE ${ESKER_UTF8_INCLUDE_DIR})
target_compile_definitions(esker_formats PRIVATE ESKER_GDAL_MODULE="")
target_link_libraries(esker_formats PRIVATE esker_engine nlohmann_json::nlohmann_json ${ESKER_SPNG_LIBRARY})

add_subdirectory(.. hashes)
