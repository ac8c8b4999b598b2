# Where things lie below the prefix. The build tree has the same layout, so a binary finds its modules and data by one
# relative path in both: see src/platform/module.cpp.
include(GNUInstallDirs)
foreach(folder bin lib include data doc)
  string(TOUPPER ${folder} name)
  file(RELATIVE_PATH esker_${folder}_dir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_${name}DIR})
  if(esker_${folder}_dir MATCHES "^\\.\\.")
    message(FATAL_ERROR "esker finds its files by relative paths, so CMAKE_INSTALL_${name}DIR must be below the prefix")
  endif()
endforeach()
cmake_path(APPEND esker_lib_dir esker OUTPUT_VARIABLE esker_module_dir)
cmake_path(APPEND esker_data_dir esker)

# The expression stops a generator with several configurations from adding a folder for each.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${esker_bin_dir}>)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${esker_lib_dir}>)
foreach(configuration ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
  string(TOUPPER ${configuration} configuration)
  unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY_${configuration})
  unset(CMAKE_LIBRARY_OUTPUT_DIRECTORY_${configuration})
endforeach()
# Dependencies outside the system's folders are still found once esker is installed.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Tells a shared library that holds the engine which folder of the prefix it lies in.
function(esker_place target folder)
  set(source ${PROJECT_BINARY_DIR}/places/${target}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "namespace esker { const char* binary_folder() { return \"${folder}\"; } }\n")
  target_sources(${target} PRIVATE ${source})
endfunction()

# Call it once the targets exist.
function(esker_lay_out)
  foreach(module esker_gdal esker_http)
    if(TARGET ${module})
      set_property(TARGET ${module} PROPERTY LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${esker_module_dir}>)
    endif()
  endforeach()
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/platform/module.cpp TARGET_DIRECTORY esker_platform
    PROPERTY COMPILE_DEFINITIONS
    ESKER_BIN_DIR="${esker_bin_dir}" ESKER_MODULE_DIR="${esker_module_dir}" ESKER_DATA_DIR="${esker_data_dir}")
  esker_place(esker "${esker_lib_dir}")
endfunction()
