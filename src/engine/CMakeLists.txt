esker_folder(engine PUBLIC esker_core)
