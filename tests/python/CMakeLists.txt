# One test a file, since starting Python costs more than most of them.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
  cmake_path(GET file STEM stem)
  string(REPLACE test_ Python. name ${stem})
  add_test(NAME ${name} COMMAND ${ESKER_PYTHON_COMMAND} -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300
    ENVIRONMENT "ESKER=$<TARGET_FILE:esker_cli>;PYTEST_DISABLE_PLUGIN_AUTOLOAD=1")
endforeach()
add_dependencies(esker_tests esker_python)
