esker_folder(globe PUBLIC esker_engine PRIVATE esker_formats PRECOMPILE <engine/terrain.h>)
