// Gives the core its files, regions and map projections.
#include "import/figures.h"
#include "import/file_stamps.h"
#include "import/files.h"
#include "import/inputs.h"
#include "import/world_placement.h"
#include "ops/registry.h"

namespace esker::ops {

OpType import_heights();

namespace {

template <OpType (*kMake)()>
OpType stamping_files() {
  OpType type = kMake();
  type.mix_file = mix_file_or_folder;
  return type;
}

bool register_imports() noexcept {
  provide(stamping_files<import_heights>);
  provide(stamping_files<region>);
  provide(FileSupport{open_files, lay_projected});
  shapes::provide({read_figures, [](Hash seed, const std::string& path) { return mix_stamp(seed, path); }});
  place_on_map = place_world;
  stamp_inputs = import_stamps;
  return true;
}

[[maybe_unused]] const bool kRegistered = register_imports();

}  // namespace
}  // namespace esker::ops
