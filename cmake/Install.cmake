# What `cmake --install` puts in a prefix. In a wheel the prefix is the Python package's own folder.
install(TARGETS esker_gdal DESTINATION ${esker_module_dir})

if(ESKER_COMMAND)
  install(TARGETS esker_cli DESTINATION ${esker_bin_dir})
  install(TARGETS esker_http DESTINATION ${esker_module_dir})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${esker_data_dir})
  install(DIRECTORY ${PROJECT_BINARY_DIR}/${esker_data_dir}/studio DESTINATION ${esker_data_dir} OPTIONAL)
endif()

# The licences of what is compiled in are those of the copies that were used, where the system keeps them as Debian does.
install(FILES LICENSE NOTICE.md DESTINATION ${esker_doc_dir})
foreach(package fonts-dejavu-core libcli11-dev libcpp-httplib-dev libfmt-dev libhwy-dev libstb-dev libtbb-dev
    libtomlplusplus-dev libutfcpp-dev nlohmann-json3-dev pybind11-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright licence)
    install(FILES ${licence} DESTINATION ${esker_doc_dir}/licences RENAME ${package}.txt)
  endif()
endforeach()

if(SKBUILD)
  install(TARGETS esker_python DESTINATION .)
  return()
endif()

install(TARGETS esker EXPORT esker DESTINATION ${esker_lib_dir} INCLUDES DESTINATION ${esker_include_dir})
include(${CMAKE_CURRENT_LIST_DIR}/Package.cmake)

file(RELATIVE_PATH way /prefix/${esker_lib_dir}/pkgconfig /prefix)
configure_file(cmake/esker.pc.in package/esker.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/esker.pc DESTINATION ${esker_lib_dir}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_SOURCE_GENERATOR "")
  set(CPACK_PACKAGE_CONTACT "The esker authors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Makes new land or whole planets, and adds detail to elevation models.\nIt has a command, a library and a studio.")
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS xdg-utils)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  install(FILES LICENSE DESTINATION ${esker_doc_dir} RENAME copyright)
  include(CPack)
endif()
