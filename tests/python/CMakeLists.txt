set(environment "ESKER=$<TARGET_FILE:esker_cli>" PYTEST_DISABLE_PLUGIN_AUTOLOAD=1)
# Python is not linked to the sanitizer, which must come first and find C++'s exceptions. Nor does it free all it takes.
if(CMAKE_CXX_FLAGS MATCHES "sanitize=address")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libasan.so
    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND environment LD_PRELOAD=${runtime}:libstdc++.so.6 ASAN_OPTIONS=detect_leaks=0)
endif()

# One test a file, since starting Python costs more than most of them.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
  cmake_path(GET file STEM stem)
  string(REPLACE test_ Python. name ${stem})
  add_test(NAME ${name} COMMAND ${ESKER_PYTHON_COMMAND} -m pytest -v -rfEs -p no:cacheprovider
    -o faulthandler_timeout=120 ${file})  # A test that hangs shows where.
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
endforeach()

# The same module under NumPy 2, whose arrays are laid out differently. `./dev test` makes this Python where it can.
set(second ${PROJECT_SOURCE_DIR}/build/conda/numpy2-python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/bin/python)
if(NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
  add_test(NAME Python.AlsoUnderNumPy2 WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ./second-numpy ${second} -m pytest -v -rfEs -p no:cacheprovider
      test_arrays.py test_recipes.py test_terrains.py)
  set_tests_properties(Python.AlsoUnderNumPy2 PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77
    ENVIRONMENT "${environment};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endif()
add_dependencies(esker_tests esker_python)
