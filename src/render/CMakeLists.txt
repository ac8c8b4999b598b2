esker_folder(render PUBLIC esker_engine)
