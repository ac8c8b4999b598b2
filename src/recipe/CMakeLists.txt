find_package(tomlplusplus REQUIRED)

esker_folder(recipe PUBLIC esker_engine esker_ops PRIVATE tomlplusplus::tomlplusplus)
