find_path(ESKER_STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED)
find_path(ESKER_UTF8_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_file(ESKER_FONT DejaVuSans.ttf
  PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF
  DOC "The TrueType font to embed for the text in pictures" REQUIRED)

esker_folder(render PUBLIC esker_engine PRIVATE esker_city PRECOMPILE <engine/terrain.h>)
target_include_directories(esker_render SYSTEM PRIVATE ${ESKER_STB_INCLUDE_DIR} ${ESKER_UTF8_INCLUDE_DIR})
set_source_files_properties(font.cpp PROPERTIES
  COMPILE_DEFINITIONS ESKER_FONT="${ESKER_FONT}"
  OBJECT_DEPENDS ${ESKER_FONT})
