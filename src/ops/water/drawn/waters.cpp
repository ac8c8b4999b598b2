#include "ops/water/drawn/waters.h"

#include "engine/reader.h"
#include "ops/shapes/spline.h"
#include "ops/water/drawn/draft.h"

namespace esker::drawn {

using namespace hydrology;

namespace {

double to_millionths(double value) { return std::round(value * 1e6) / 1e6; }

// JSON's numbers hold 53 bits.
std::uint64_t feature_id(Hash id) { return id >> 11; }

Feature line_of(const Course& course, const Plot& plot) {
  const Station& end = course.stations.back();
  Feature line{
      feature_id(course.id), {{}}, {double(course.order), to_millionths(2 * end.half), to_millionths(end.area)}};
  line.parts[0].reserve(course.stations.size());
  for (const Station& station : course.stations) {
    const Vec2 place = plot.place(station.at);
    line.parts[0].push_back({place.x, place.y, station.level});
  }
  return line;
}

Feature polygon_of(const Lake& lake, const Plot& plot) {
  Feature polygon{feature_id(lake.id), {}, {lake.level, to_millionths(lake.depth)}};
  for (const Ring& ring : lake.shore.rings()) {
    std::vector<Vec3>& part = polygon.parts.emplace_back();
    for (std::size_t i = 0; i <= ring.size(); ++i) {
      const Vec2 place = plot.place(ring[i % ring.size()]);
      part.push_back({place.x, place.y, lake.level});
    }
  }
  return polygon;
}

// What a node of any level now carries, as a multiple of what it did. On every level a river has the same heights and
// areas, and lies within a cell.
float share_of(const Waterway& waterway, const StreamNode& node, Vec2 at, double cell) {
  const double reach = 1.6 * std::max(cell, waterway.diversion_spacing);
  const Diversion* best = nullptr;
  double least = HUGE_VAL;
  if (waterway.diverted.meets(box_about(at, reach))) {
    const Index last = waterway.band_of(std::min(at.y + reach, waterway.diverted.high.y));
    const auto end = waterway.diversions.end();
    auto next = waterway.diversions.begin();
    for (Index band = waterway.band_of(std::max(at.y - reach, waterway.diverted.low.y)); band <= last; ++band) {
      next = std::ranges::lower_bound(next, end, std::pair(band, at.x - reach), {}, &Diversion::place);
      for (; next != end && next->band == band && next->at.x <= at.x + reach; ++next) {
        const auto [less, more] = std::minmax(next->area, node.area);
        if (more > 1.3 * less) continue;
        const double gap = length(next->at - at);
        const double cost = std::abs(next->surface - node.surface) + 0.02 * gap + 10 * (more / less - 1);
        if (gap > reach || cost >= least) continue;
        best = &*next;
        least = cost;
      }
    }
  }
  if (best != nullptr && (best->share > 0 || best->surface >= node.surface)) return best->share;
  return waterway.takes(at, node.uncut()) ? 0 : 1;
}

}  // namespace

void check_size(const Box& box, std::string_view key, const Setting& setting) {
  if (setting.planet && length(box.size()) > 1.5 * setting.planet->equatorial) {
    setting.fail(key, "drawn water may span at most about the planet's radius", "make it smaller");
  }
  const shapes::Copies copies(setting, box, key);
}

Footprint footprint_of(const Sketch& sketch, const Setting& setting) {
  constexpr double kUsualWidth = 8;  // Metres.
  const auto plain = std::make_shared<Design>();
  const auto add = [&](Vec2 middle) -> Waterway& {
    const auto period = setting.wrap ? std::optional(setting.extent.size) : std::nullopt;
    return plain->waterways.emplace_back(Waterway{Plot(setting.planet, period, middle)});
  };
  for (const LakeSketch& lake : sketch.lakes) {
    Waterway& waterway = add(lake.rings[0][0]);
    std::vector<Ring> rings = lake.rings;
    for (Ring& ring : rings)
      std::ranges::transform(ring, ring.begin(), [&](Vec2 place) { return waterway.plot.local(place); });
    waterway.lakes.push_back({Shore(std::move(rings))});
    waterway.bounds = waterway.lakes[0].shore.bounds();
  }
  for (const RiverSketch& river : sketch.rivers) {
    Waterway& waterway = add(river.points[0].place);
    std::vector<Vec2> knots(river.points.size());
    std::ranges::transform(river.points, knots.begin(),
                           [&](const auto& point) { return waterway.plot.local(point.place); });
    const shapes::Spline spline(knots, false);
    Course course;
    for (const Vec3 point : spline.line().points()) {
      course.stations.push_back({.at = point.ground(), .half = river.width.value_or(kUsualWidth) / 2});
    }
    add_course(std::move(course), waterway);
  }
  return [plain](const Block& block) { cover(*plain, 0, block); };
}

Waters::Waters(Sketch own, const Setting& setting) : noises_(setting) {
  for (const LakeSketch& lake : own.lakes) shapes::warn_if_outside(setting, Shore(lake.rings).bounds(), "a lake");
  Box lines = Box::empty();
  for (const RiverSketch& river : own.rivers) {
    for (const RiverSketch::Point& point : river.points) lines = lines.with(box_about(point.place, 0));
  }
  if (!own.rivers.empty()) shapes::warn_if_outside(setting, lines, "a river");
  const std::optional<DrawnBeneath> beneath = DrawnBeneath::of(setting);
  Sketches sketches = beneath ? of(beneath)->brief_->sketches : Sketches();
  // After erosion, a layer is laid on its own first form.
  std::erase_if(sketches, [&](const auto& sketch) { return sketch->layer == own.layer; });
  sketches.push_back(std::make_shared<const Sketch>(std::move(own)));
  brief_ =
      std::make_shared<const Brief>(Brief{.sketches = std::move(sketches),
                                          .ground = setting.surface_beneath(),
                                          .network = setting.drainage_if_any(),
                                          .world = {setting.extent, 2, 2, setting.wrap, setting.planet},
                                          .bounded = !setting.wrap && !setting.endless && !setting.planet,
                                          .cell = setting.cell,
                                          .sea = setting.in_field ? -HUGE_VAL : setting.sea_level.value_or(-HUGE_VAL)});
  design_ = {mix(setting.key(), beneath ? beneath->depth.key() : 0), setting,
             [brief = brief_](const Progress& progress) {
               progress.report("laying out water", 0);
               Progress quiet = progress;
               quiet.on_report = [&](std::string_view stage, double share) {
                 if (stage != "sampling") progress.report(stage, share);
               };
               Design made(*brief, quiet);
               progress.report("laying out water", 1);
               return made;
             }};
}

const Design& Waters::design(const Progress& progress) const {
  const Design& made = design_.get(progress);
  warnings_.tell(made.warnings, progress);
  return made;
}

void Waters::apply(const Block& block) const { memo_.carve(*design_, noises_, block); }

std::optional<std::size_t> Waters::number_of(const Blame& layer) const {
  const auto own = std::ranges::find(brief_->sketches, &layer, [](const auto& sketch) { return sketch->layer.get(); });
  return own != brief_->sketches.end() ? std::optional<std::size_t>(own - brief_->sketches.begin()) : std::nullopt;
}

Features Waters::features(const Blame* layer, const Progress& progress) const {
  Features all{FeatureKind::lines, {"order", "width", "area"}};
  if (layer == nullptr) {
    add_lines(all, HUGE_VAL, progress);
    return all;
  }
  const std::optional<std::size_t> number = number_of(*layer);
  if (number && !brief_->sketches[*number]->lakes.empty()) all = {FeatureKind::polygons, {"level", "depth"}};
  for (const Waterway& waterway : design(progress).waterways) {
    for (const Course& course : waterway.courses) {
      if (course.kind == Course::Kind::drawn && course.sketch == number)
        all.items.push_back(line_of(course, waterway.plot));
    }
    for (const Lake& lake : waterway.lakes) {
      if (lake.sketch == number) all.items.push_back(polygon_of(lake, waterway.plot));
    }
  }
  std::ranges::stable_sort(all.items, {}, &Feature::id);
  return all;
}

void Waters::add_lines(Features& lines, double least_area, const Progress& progress) const {
  for (const Waterway& waterway : design(progress).waterways) {
    for (const Course& course : waterway.courses) {
      if (course.kind == Course::Kind::feeder && course.stations[0].area < least_area) continue;
      lines.items.push_back(line_of(course, waterway.plot));
    }
  }
  std::ranges::stable_sort(lines.items, {}, &Feature::id);
}

Footprint Waters::cover(const Blame& layer) const {
  const std::optional<std::size_t> number = number_of(layer);
  if (!number) return {};
  return [design = design_, sketch = *number](const Block& block) {
    drawn::cover(design.get(ReaderScope::nested()), sketch, block);
  };
}

std::vector<River> Waters::outside(const std::vector<River>& rivers, double cell, const Progress& progress) const {
  const std::vector<Waterway>& waterways = design(progress).waterways;
  const auto water_at = [&](Vec2 point) -> std::optional<Waterway::Nearest> {
    for (const Waterway& waterway : waterways) {
      const Vec2 shift = waterway.plot.shift_of(point);
      if (!waterway.bounds.meets(box_about(point + shift, 2 * cell))) continue;
      Waterway::Nearest water = waterway.nearest(point + shift, 2 * cell);
      water.at = water.at - shift;
      if (water.inland < (water.is_lake ? 0 : std::max(water.floor, 2 * cell))) return water;
    }
    return {};
  };
  std::vector<River> parts;
  for (const River& river : rivers) {
    River part{.order = river.order};
    std::optional<Waterway::Nearest> left;  // The water that the part comes out of.
    const auto end_part = [&] {
      if (part.points.size() > 1) parts.push_back(part);
      part.points.clear();
    };
    for (RiverPoint point : river.points) {
      const std::optional<Waterway::Nearest> water = water_at(point.at);
      if (!water) {
        if (left && part.points.empty()) part.points.push_back({point, left->at});
        part.points.push_back(point);
        continue;
      }
      // One that comes back has only strayed along the floor.
      if (left && part.points.size() < 24) part.points.clear();
      if (!part.points.empty()) {
        RiverPoint mouth = part.points.back();
        mouth.at = water->at;
        mouth.surface = float(water->level);
        part.points.push_back(mouth);
        for (RiverPoint& above : part.points) above.surface = std::max(above.surface, mouth.surface);
      }
      end_part();
      left = water;
    }
    end_part();
  }
  return parts;
}

Raster Waters::still_water(int level, const Window& window, const Progress& progress) const {
  Raster levels = brief_->network->still_water(level, window, progress);
  for (const Waterway& waterway : design(progress).waterways) {
    for (const auto& [before, after] : waterway.lowered_lakes) std::ranges::replace(levels.samples(), before, after);
  }
  return levels;
}

std::vector<Segment> Waters::segments(int level, const Window& window, float least_area,
                                      const Progress& progress) const {
  std::vector<Segment> all = brief_->network->segments(level, window, least_area, progress);
  for (const Waterway& waterway : design(progress).waterways) {
    const NodePlaces places(*brief_->network, level, waterway.plot);
    const Box near =
        waterway.bounds.with(waterway.diverted).grown(2 * std::max(places.spacing(), waterway.diversion_spacing));
    std::vector<Segment> kept;
    kept.reserve(all.size());
    for (Segment segment : all) {
      if (const Vec2 at = places(segment.from); near.meets(box_about(at, 0))) {
        const float share = share_of(waterway, segment.from, at, places.spacing());
        if (share == 0) continue;
        const float next = share_of(waterway, segment.to, places(segment.to), places.spacing());
        segment.from.area *= share;
        segment.to.area *= next;
        if (next == 0 || std::max(segment.from.area, segment.from.size()) < least_area) continue;
        segment.to.area = std::max(segment.to.area, segment.from.area);
      }
      kept.push_back(segment);
    }
    all = std::move(kept);
  }
  return all;
}

}  // namespace esker::drawn
