esker_folder(globe PUBLIC esker_engine PRECOMPILE <engine/terrain.h>)
