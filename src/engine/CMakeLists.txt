esker_folder(engine PUBLIC esker_core PRECOMPILE <engine/op.h>)
esker_optimise_lightly(arguments.cpp assembly.cpp cover.cpp dressing.cpp layer.cpp scatter_keys.cpp material.cpp quantity.cpp siting.cpp typed_path.cpp)
