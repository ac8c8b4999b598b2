esker_folder(globe PUBLIC esker_engine)
