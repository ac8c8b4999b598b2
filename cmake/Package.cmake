# Installs esker::core, the headers, and what find_package(esker) reads.
install(TARGETS esker_core_library EXPORT esker DESTINATION ${esker_lib_dir}
  INCLUDES DESTINATION ${esker_include_dir})
install(DIRECTORY include/esker DESTINATION ${esker_include_dir})

# The libraries' dependencies are all private, so their targets are the whole of the configuration.
include(CMakePackageConfigHelpers)
install(EXPORT esker NAMESPACE esker:: FILE esker-targets.cmake DESTINATION ${esker_lib_dir}/cmake/esker)
file(CONFIGURE OUTPUT package/esker-config.cmake @ONLY
  CONTENT "include(\"\${CMAKE_CURRENT_LIST_DIR}/esker-targets.cmake\")\n")
write_basic_package_version_file(package/esker-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/esker-config.cmake ${PROJECT_BINARY_DIR}/package/esker-config-version.cmake
  DESTINATION ${esker_lib_dir}/cmake/esker)
