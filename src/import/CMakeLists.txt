esker_folder(import PUBLIC esker_recipe esker_formats PRECOMPILE <engine/op_type.h>)
esker_optimise_lightly(inputs.cpp laying.cpp numbered.cpp watch.cpp world_placement.cpp)
