# Parses once the headers that nearly every source needs, which is most of what compiling or linting one costs.
function(esker_precompile target)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <atomic> <cmath> <filesystem> <functional> <map>
    <memory> <mutex> <optional> <span> <string> <variant> <vector> <fmt/core.h> ${ARGN})
endfunction()

# Makes the static library esker_NAME from every source below the current folder.
# EXCLUDE is a regular expression for sources that belong to another target.
function(esker_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 folder "" "EXCLUDE" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  if(folder_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${folder_EXCLUDE})
  endif()
  add_library(esker_${name} STATIC ${sources})
  esker_precompile(esker_${name})
  set_target_properties(esker_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(esker_${name} PUBLIC ${folder_PUBLIC} PRIVATE ${folder_PRIVATE})
endfunction()
