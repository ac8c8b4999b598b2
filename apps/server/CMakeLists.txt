find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
# Built with Meson, as Debian's is, it has only a file for pkg-config. Built with CMake, it has only a CMake package.
find_package(httplib CONFIG QUIET)
if(NOT httplib_FOUND)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::httplib)
endif()

esker_folder(server EXCLUDE "/server/listener/[^/]*$" PUBLIC esker_targets PRIVATE Threads::Threads
  PRECOMPILE <engine/terrain.h>)
find_package(nlohmann_json REQUIRED)
target_link_libraries(esker_server PRIVATE esker_commands nlohmann_json::nlohmann_json)
target_include_directories(esker_server PRIVATE ..)
target_compile_options(esker_server PRIVATE -O1)
esker_compile_together(esker_server)

# cpp-httplib brings OpenSSL, which would slow the start of every command, so only this module links it.
add_library(esker_http MODULE listener/httplib.cpp)
target_include_directories(esker_http PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(esker_http PRIVATE httplib::httplib Threads::Threads)
target_compile_options(esker_http PRIVATE -O1)
add_dependencies(esker_server esker_http)
target_compile_definitions(esker_server PRIVATE ESKER_HTTP_MODULE="$<TARGET_FILE_NAME:esker_http>")
