esker_folder(formats PUBLIC esker_core)
