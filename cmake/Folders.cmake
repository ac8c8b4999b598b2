# Parses once the headers that nearly every source needs, which is most of what compiling or linting one costs.
function(esker_precompile target)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <atomic> <cmath> <filesystem> <functional> <map>
    <memory> <mutex> <optional> <span> <string> <variant> <vector> <fmt/format.h> ${ARGN})
endfunction()

# For a target whose sources all use one heavy library of templates, which is then instantiated once for many. Their
# private names must differ.
option(ESKER_UNITY "Compile some targets' sources together" ON)
function(esker_compile_together target)
  if(ESKER_UNITY AND NOT ESKER_FUZZ)  # The fuzzer replaces some of their sources.
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16 DISABLE_PRECOMPILE_HEADERS ON)
  endif()
endfunction()

# For sources that do no work for each sample: they compile a third sooner so. Clang, and g++ from 13, would refuse the
# precompiled header.
function(esker_optimise_lightly)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

# Makes the static library esker_NAME from every source below the current folder.
# A register.cpp adds the folder's parts to the core before `main`. Nothing refers to it, so it is linked as an object.
# EXCLUDE is a regular expression for sources that belong to another target. PRECOMPILE names more headers to parse once.
function(esker_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 folder "" "EXCLUDE" "PUBLIC;PRIVATE;PRECOMPILE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  if(folder_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${folder_EXCLUDE})
  endif()
  list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/register.cpp)
  add_library(esker_${name} STATIC ${sources})
  esker_precompile(esker_${name} ${folder_PRECOMPILE})
  set_target_properties(esker_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(esker_${name} PUBLIC ${folder_PUBLIC} PRIVATE ${folder_PRIVATE})
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/register.cpp)
    add_library(esker_${name}_register OBJECT register.cpp)
    target_link_libraries(esker_${name}_register PRIVATE esker_core)
    target_compile_options(esker_${name}_register PRIVATE -O1)
    target_link_libraries(esker_${name} INTERFACE $<TARGET_OBJECTS:esker_${name}_register>)
    add_dependencies(esker_${name} esker_${name}_register)
  endif()
endfunction()

# Makes a library for other programs to link, from all of the static libraries named. It exports the API and nothing else.
function(esker_public_library target alias)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(${target} SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  add_library(esker::${alias} ALIAS ${target})
  list(GET ARGN -1 last)  # It brings the others.
  target_link_libraries(${target} PRIVATE ${last})
  list(JOIN ARGN "," whole)
  target_link_options(${target} PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/api/exports.map
    LINKER:--no-undefined)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  # A project in C alone has no C++ compiler to ask.
  target_compile_features(${target} INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
  set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    EXPORT_NAME ${alias} LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,${whole}")
endfunction()
