esker_folder(globe PUBLIC esker_engine PRIVATE esker_ops PRECOMPILE <engine/terrain.h>)
