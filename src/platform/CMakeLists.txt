esker_folder(platform PUBLIC esker_core PRIVATE ${CMAKE_DL_LIBS})
