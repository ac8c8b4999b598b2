add_executable(esker_hashes holes.cpp main.cpp subjects.cpp)
target_link_libraries(esker_hashes PRIVATE esker_recipe)
esker_precompile(esker_hashes)
# The work is done in the libraries, and this compiles faster so.
target_compile_options(esker_hashes PRIVATE -O1)
if(ESKER_CORE_ONLY)
  find_path(ESKER_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
  target_include_directories(esker_hashes SYSTEM PRIVATE ${ESKER_STB_INCLUDE_DIR})
  target_compile_definitions(esker_hashes PRIVATE ESKER_CORE_ONLY)
  return()
endif()
target_link_libraries(esker_hashes PRIVATE esker_import esker_city)
add_dependencies(esker_tests esker_hashes)

function(esker_check_hashes name simd)
  add_test(NAME Hashes.${name} COMMAND esker_hashes ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Hashes.${name} PROPERTIES ENVIRONMENT ESKER_SIMD=${simd} SKIP_RETURN_CODE 77)
endfunction()
esker_check_hashes(EveryExampleKeepsItsBits "" full)
esker_check_hashes(ExamplesWithOutsideDataKeepTheirBits "" outside)
foreach(simd scalar sse4 avx2 avx512 neon)
  esker_check_hashes(QuickOnesHoldOn_${simd} ${simd} quick)
endforeach()
# The cases take minutes, so the sets between these two are left to ./dev test --portable.
esker_check_hashes(CasesHoldOnScalarCode scalar case)
esker_check_hashes(CasesHoldOnTheWidestSet "" case)

add_test(NAME Hashes.HeightsNeedNoInexactFunctionOfLibm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-libm ${CMAKE_CXX_COMPILER}
  $<TARGET_FILE:esker_core> $<TARGET_FILE:esker_engine> $<TARGET_FILE:esker_ops> $<TARGET_FILE:esker_recipe>
  $<TARGET_FILE:esker_hydrology> $<TARGET_FILE:esker_import>)
