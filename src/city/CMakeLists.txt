esker_folder(city PUBLIC esker_globe PRIVATE esker_formats PRECOMPILE <engine/terrain.h>)
