// Where roads and streets have their surface.
#include "engine/op_type.h"
#include "ops/path/lines.h"

namespace esker::ops {
namespace {

struct Paving {
  static constexpr auto name = "paving";
  static constexpr auto summary = "1 on the level parts of roads and streets, and 0 elsewhere";
  static constexpr Role role = Role::measure;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare};

  static void describe(Parameters<Paving>& /*none*/) {}

  void prepare(const Setting& setting) {
    paths::PathKeys keys;
    keys.shoulder = 0;
    for (const Road& road : setting.subgrade().roads_beneath()) {
      if (road.masked) continue;  // It may be absent anywhere.
      Rows& line = keys.points.emplace_back(road.knots.size());
      std::ranges::transform(road.knots, line.begin(), [](Vec2 knot) { return std::vector{knot.x, knot.y}; });
      keys.widths.push_back(2 * road.half_width);
    }
    if (!keys.points.empty()) lines_.emplace(keys, setting);
  }

  void apply(const Block& block) const { return lines_ ? (*lines_)(block) : fill(block.out, 0); }

 private:
  std::optional<paths::Lines> lines_;
};

}  // namespace

OpType paving() { return op_type<Paving>(); }

}  // namespace esker::ops
