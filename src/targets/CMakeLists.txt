esker_folder(targets PUBLIC esker_engine esker_formats)
set_property(SOURCE journal.cpp PROPERTY COMPILE_DEFINITIONS ESKER_VERSION="${PROJECT_VERSION}")
