#include "ops/heightmap/files.h"

#include <fmt/format.h>

namespace esker::ops {
namespace {

FileSupport provided;

}  // namespace

const FileSupport& file_support() {
  if (provided.open == nullptr) {
    throw InputError("esker::core reads no heightmap file",
                     "link esker::esker, or give the samples with Recipe::array");
  }
  return provided;
}

void provide(const FileSupport& support) { provided = support; }

void refuse_outside(const Extent& file, const std::string& name, const Setting& setting) {
  if (setting.endless) return;
  const Extent& world = setting.extent;
  const Vec2 apart = file.center() - world.center();
  if (2 * std::abs(apart.x) >= file.size.x + world.size.x || 2 * std::abs(apart.y) >= file.size.y + world.size.y) {
    setting.fail("path",
                 fmt::format("{} lies outside the world: its south-west corner is at [{:.10g}, {:.10g}]", name,
                             file.origin.x, file.origin.y),
                 "set world.origin or world.center near there, or make it the first layer and leave both out");
  }
}

}  // namespace esker::ops
