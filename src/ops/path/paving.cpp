// Where roads and streets have their surface, and where towns have cleared the land.
#include "ops/path/paving.h"

#include "engine/parts.h"
#include "ops/path/lines.h"

namespace esker {
namespace {

// The roads beneath that `counts` picks, each `margin` metres wider on both sides. None if there is no such road.
std::optional<paths::Lines> lines_beneath(const Setting& setting, double margin, double shoulder, auto counts) {
  paths::PathKeys keys;
  keys.shoulder = shoulder;
  for (const Road& road : setting.subgrade().roads_beneath()) {
    if (!counts(road)) continue;
    Rows& line = keys.points.emplace_back(road.knots.size());
    std::ranges::transform(road.knots, line.begin(), [](Vec2 knot) { return std::vector{knot.x, knot.y}; });
    keys.widths.push_back(2 * (road.half_width + margin));
  }
  if (keys.points.empty()) return {};
  return paths::Lines(keys, setting);
}

struct Paving {
  static constexpr auto name = "paving";
  static constexpr auto summary = "1 on the level parts of roads and streets, and 0 elsewhere";
  static constexpr Role role = Role::measure;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare};

  static void describe(Parameters<Paving>& /*none*/) {}

  // A masked road may be absent anywhere.
  void prepare(const Setting& setting) {
    lines_ = lines_beneath(setting, 0, 0, [](const Road& road) { return !road.masked; });
  }

  void apply(const Block& block) const { return lines_ ? (*lines_)(block) : fill(block.out, 0); }

 private:
  std::optional<paths::Lines> lines_;
};

struct BuiltUp : PrivateOp<BuiltUp> {
  std::optional<paths::Lines> streets;

  static constexpr auto name = "built up";
  static constexpr Role role = Role::source;
  static constexpr Hooks hooks{Hook::apply};

  void apply(const Block& block) const {
    if (streets) (*streets)(block);
  }
};

}  // namespace

std::optional<Surface> paths::built_up(const Setting& setting) {
  constexpr double kGardens = 30;  // Metres from a street's edge,
  constexpr double kFringe = 70;   // and on from there to open country.
  std::optional<Lines> streets =
      lines_beneath(setting, kGardens, kFringe, [](const Road& road) { return !road.town.empty(); });
  if (!streets) return {};
  return Part(setting, BuiltUp{.streets = std::move(streets)}, {}).surface();
}

namespace ops {

OpType paving() { return op_type<Paving>(); }

}  // namespace ops
}  // namespace esker
