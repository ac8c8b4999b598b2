esker_folder(mesh PUBLIC esker_core)
