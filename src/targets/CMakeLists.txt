esker_folder(targets PUBLIC esker_engine esker_formats)
