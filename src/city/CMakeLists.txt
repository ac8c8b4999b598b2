esker_folder(city PUBLIC esker_globe PRIVATE esker_import PRECOMPILE <engine/terrain.h>)
