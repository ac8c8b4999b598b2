find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

esker_folder(recipe PUBLIC esker_engine esker_ops
  PRIVATE esker_formats esker_globe nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
