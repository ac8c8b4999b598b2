esker_folder(ops PUBLIC esker_engine PRIVATE esker_formats)
