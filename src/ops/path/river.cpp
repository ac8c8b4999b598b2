// Rivers along a layer's lines. They are designed and carved with all the drawn water: see drawn/.
#include "ops/path/river.h"

#include <fmt/format.h>

#include "core/text.h"
#include "ops/path/keys.h"
#include "ops/water/drawn/waters.h"

namespace esker::ops {
namespace {

struct DrawnRiver : paths::PathKeys, drawn::WaterOp {
  static constexpr auto name = "path";
  static constexpr auto summary = "Rivers along smooth curves";

  static void describe(Parameters<DrawnRiver>& p) {
    describe_keys(p);
    describe_road_keys(p);  // So that each is refused as a road's, not as unknown.
  }

  Footprint footprint(const Setting& setting) const { return drawn::footprint_of(sketch(setting), setting); }

  void prepare(const Setting& setting) { draw(sketch(setting), key(), setting); }

 private:
  const char* key() const { return path.empty() ? "points" : "path"; }

  drawn::RiverSketch river_of(const shapes::Figure& figure, const Setting& setting) const {
    const shapes::Datum datum(setting.planet);
    const double sea = setting.in_field ? -HUGE_VAL : setting.sea_level.value_or(-HUGE_VAL);
    drawn::RiverSketch river{.width = figure.width > 0.0 ? figure.width : std::nullopt, .name = figure.name};
    std::optional<drawn::RiverSketch::Point> pinned;
    shapes::Box box = shapes::Box::empty();
    for (const std::vector<double>& row : figure.points()) {
      drawn::RiverSketch::Point point{{row[0], row[1]}, {}, std::size_t(&row - figure.points().data()) + 1};
      if (row.size() > 2) point.level = row[2];
      if (point.level && std::abs(*point.level) > kHighest) {
        setting.fail(key(), fmt::format("heights must be within {:g} m of zero", kHighest), "");
      }
      if (point.level) point.level = std::max(*point.level, sea);
      // A survey's heights are noisy, so one that would rise is no pin.
      if (pinned && point.level > pinned->level && figure.from_file) point.level.reset();
      if (pinned && point.level > pinned->level) {
        setting.fail(key(),
                     fmt::format("the river would rise from {:g} m at point {} to {:g} m at point {}", *pinned->level,
                                 pinned->number, *point.level, point.number),
                     "list its points from source to mouth, and lower the second height or leave it out");
      }
      if (point.level) pinned = point;
      const Vec3 position = datum.point(point.place);
      box = box.with(shapes::Box::at(position));
      if (river.points.empty() || length(position - datum.point(river.points.back().place)) > shapes::kSamePlace) {
        river.points.push_back(point);
      } else if (point.level) {
        river.points.back() = point;
      }
    }
    if (river.points.size() < 2) setting.fail(key(), "a river needs at least 2 different points", "move one");
    drawn::check_size(box, key(), setting);
    return river;
  }

  drawn::Sketch sketch(const Setting& setting) const {
    drawn::Sketch all;
    for (const shapes::Figure& figure : figures(setting)) {
      all.rivers.push_back(figure.blaming(setting, [&] { return river_of(figure, setting); }));
    }
    return all;
  }
};

}  // namespace

const OpType* river_variant(const Table& layer) {
  static const OpType river = [] {
    OpType type = op_type<DrawnRiver>();
    type.mix_file = shapes::mix_drawing_file;
    return type;
  }();
  const Entry* entry = layer.find("profile");
  const auto* profile = entry != nullptr ? entry->value.as<std::string>() : nullptr;
  return profile != nullptr && lowercase(*profile) == "river" ? &river : nullptr;
}

}  // namespace esker::ops
