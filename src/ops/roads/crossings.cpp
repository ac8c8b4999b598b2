#include "ops/roads/crossings.h"

#include <map>
#include <queue>

#include "ops/roads/controls.h"
#include "ops/shapes/survey.h"
#include "ops/shapes/trace.h"

namespace esker::roads {
namespace {

constexpr double kShortestBridge = 6;  // Metres of water. A narrower stream takes a culvert.
constexpr double kCulvertWidth = 1;    // Metres.
constexpr double kTolerance = 0.01;    // Metres, for tracing.

// Places that divide a road evenly, about `spacing` metres apart.
struct Stations {
  Stations(const shapes::Spline& spline, double spacing)
      : places(places_along(spline, std::clamp(std::round(spline.length() / spacing), 2.0, double(1 << 16)))),
        step(spline.length() / double(places.size() - 1)) {}

  std::vector<Vec3> places;
  double step;
};

// The stretches of the centre line that lie over a river, a lake or the sea, by station.
std::vector<Range> wet_stretches(const Brief& brief, const Progress& progress) {
  constexpr double kDamp = 0.01;  // Metres.
  const Subgrade& subgrade = brief.subgrade;
  if (!subgrade.water && !brief.sea_level) return {};
  const auto [places, step] = Stations(brief.route.spline, std::min(brief.route.half_width / 2, kShortestBridge / 3));
  const Grid grid = brief.survey_grid(step);
  const Swath swath(subgrade.water.value_or(subgrade.ground), grid, subgrade.halo(grid), places, 0, progress);
  std::vector<Range> stretches;
  bool was_wet = false;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const double value = swath.height(i, places[i]);
    const bool wet = (subgrade.water ? value : brief.sea_level.value_or(0) - value) > kDamp;
    if (wet && !was_wet) stretches.emplace_back();
    if (wet) stretches.back().include({double(i) * step, double(i) * step});
    was_wet = wet;
  }
  return stretches;
}

// By station.
std::vector<Range> bridges_of(const Brief& brief, const Progress& progress) {
  const double abutment = brief.route.half_width;
  std::vector<Range> spans;
  for (const Range wet : wet_stretches(brief, progress)) {
    if (wet.span() < kShortestBridge) continue;
    const Range span{std::max(wet.low - abutment, 0.0), std::min(wet.high + abutment, brief.route.spline.length())};
    if (spans.empty() || spans.back().high < span.low) spans.emplace_back();
    spans.back().include(span);
  }
  return spans;
}

std::vector<Index> edges_of(const Raster& ground) {
  const Index width = ground.width();
  const Index count = ground.window().samples();
  std::vector<Index> edges;
  for (Index i = 0; i < count; ++i) {
    const bool on_edge = i < width || i + width >= count || i % width == 0 || i % width == width - 1;
    if (on_edge && !std::isnan(ground.samples()[i])) edges.push_back(i);
  }
  return edges;
}

// The level that water would rise to, if it left only by the voids and `drains` (a priority flood).
std::vector<float> flooded(const Raster& ground, std::span<const Index> drains) {
  const Index width = ground.width();
  const std::span<const float> z = ground.samples();
  std::vector<float> levels(z.size(), HUGE_VALF);
  std::priority_queue<std::pair<float, Index>, std::vector<std::pair<float, Index>>, std::greater<>> open;
  const auto reach = [&](Index i, float from) {
    if (levels[i] == HUGE_VALF) open.emplace(levels[i] = z[i] > from ? z[i] : from, i);
  };
  for (Index i = 0; i < std::ssize(z); ++i) {
    if (std::isnan(z[i])) reach(i, -HUGE_VALF);
  }
  for (const Index i : drains) reach(i, -HUGE_VALF);
  while (!open.empty()) {
    const auto [level, i] = open.top();
    open.pop();
    for (Index r = std::max<Index>(i / width - 1, 0); r < std::min(i / width + 2, ground.height()); ++r) {
      for (Index c = std::max<Index>(i % width - 1, 0); c < std::min(i % width + 2, width); ++c) {
        reach(r * width + c, level);
      }
    }
  }
  return levels;
}

// Samples of one raster.
struct Pipe {
  Index inlet = 0;
  Index outlet = 0;
};

// Drains the deepest point of each pond that stands on `after` and did not on `before`, until none is left. Water
// leaves by `drains` and by the pipes that there are already. Only samples that `may_drain` become inlets.
void add_pipes(const Raster& before, const Raster& after, std::vector<Index> drains, auto may_drain,
               std::vector<Pipe>& pipes) {
  constexpr float kPuddle = 0.25F;  // Metres.
  constexpr int kMostRounds = 8;
  const std::span<const float> z = after.samples();
  const std::vector<float> natural = flooded(before, drains);
  std::vector<Index> inlets;
  for (const Pipe& pipe : pipes) drains.push_back(pipe.inlet);
  const std::vector<float> dammed = flooded(after, drains);
  std::vector<float> levels = dammed;
  for (int round = 0; round < kMostRounds; ++round) {
    std::map<float, Index> deepest;  // By each pond's level.
    for (Index i = 0; i < std::ssize(z); ++i) {
      if (!(levels[i] - std::max(z[i], natural[i]) > kPuddle) || !may_drain(i)) continue;
      Index& known = deepest.try_emplace(levels[i], i).first->second;
      if (z[i] < z[known]) known = i;
    }
    if (deepest.empty()) break;
    for (const auto& [level, i] : deepest) {
      inlets.push_back(i);
      drains.push_back(i);
    }
    levels = flooded(after, drains);
  }
  for (const Index inlet : inlets) {
    Pipe pipe{inlet, inlet};
    Index nearest = std::numeric_limits<Index>::max();
    for (Index i = 0; i < std::ssize(z); ++i) {
      // Where nothing is lower, it need only let the water down to its old level.
      const bool lower = levels[i] < z[inlet] || dammed[i] <= std::max(natural[inlet], z[inlet]) + kPuddle / 2;
      const Index apart = maths::square(i % after.width() - inlet % after.width()) +
                          maths::square(i / after.width() - inlet / after.width());
      const bool on_fill = z[i] > before.samples()[i] + kPuddle;  // It runs on to the toe.
      if (!lower || on_fill || std::isnan(z[i]) || apart >= nearest) continue;
      nearest = apart;
      pipe.outlet = i;
    }
    if (pipe.outlet != inlet) pipes.push_back(pipe);
  }
}

// The places on the edge that are lower than any other near them, lowest first.
std::vector<Index> mouths_of(const Raster& ground, std::vector<Index> edges) {
  constexpr Index kNear = 12;  // Samples.
  const std::span<const float> z = ground.samples();
  const Index width = ground.width();
  std::ranges::stable_sort(edges, {}, [&](Index i) { return z[i]; });
  std::vector<Index> mouths;
  for (auto edge = edges.begin(); edge != edges.end(); ++edge) {
    const auto is_near = [&](Index i) {
      return std::abs(i % width - *edge % width) + std::abs(i / width - *edge / width) <= kNear;
    };
    if (std::none_of(edges.begin(), edge, is_near)) mouths.push_back(*edge);
  }
  return mouths;
}

// Adds to the `pipes` that there are already.
void complete_pipes(const Raster& before, const Raster& after, std::vector<Pipe>& pipes) {
  constexpr float kFloor = 2;  // Metres from a mouth's height.
  const std::span<const float> was = before.samples();
  const std::span<const float> z = after.samples();
  const std::vector<Index> edges = edges_of(before);
  add_pipes(
      before, after, edges, [](Index) { return true; }, pipes);
  // A pond on a level valley floor backs up past the edge, and seems to drain there. So the water is let out at each
  // valley's mouth alone, and each pond on that floor is drained at the toe of the fill.
  const auto is_filled = [&](Index k) { return k >= 0 && k < std::ssize(z) && z[k] > was[k]; };
  for (const Index mouth : mouths_of(after, edges)) {
    const auto is_toe = [&](Index i) {
      return std::abs(z[i] - z[mouth]) < kFloor &&
             std::ranges::any_of(std::array{i - 1, i + 1, i - after.width(), i + after.width()}, is_filled);
    };
    bool has_toe = false;
    for (Index i = 0; i < std::ssize(z) && !has_toe; ++i) has_toe = is_toe(i);
    if (!has_toe) continue;
    std::vector<Index> drains{mouth};
    for (const Pipe& pipe : pipes) drains.push_back(pipe.outlet);  // No second pipe runs back through the first.
    add_pipes(before, after, std::move(drains), is_toe, pipes);
  }
}

// The samples within `margin` metres of the places. On a planet it is empty if that comes too near a pole.
Window window_round(std::span<const Vec3> places, double margin, const Grid& grid, const shapes::Datum& datum) {
  constexpr double kNarrowest = 1.0 / 32;  // Of a cell on the equator.
  const Vec2 first = datum.place(places[0]);
  shapes::Box box = shapes::Box::empty();
  for (const Vec3 point : places) {
    Vec2 place = datum.place(point);
    if (grid.planet) place.x -= 360 * std::round((place.x - first.x) / 360);
    box = box.with(shapes::Box::at(shapes::in_space(place)));
  }
  const double cells = margin / grid.ground_spacing();
  const double narrowing = grid.planet ? maths::direction_degrees(std::max(box.high.y, -box.low.y)).x : 1;
  if (narrowing < kNarrowest) return {};
  return shapes::window_around(grid, box).grown({Index(cells / narrowing), Index(cells)});
}

struct Culvert {
  std::size_t station = 0;  // The nearest to its inlet.
  std::array<Vec3, 2> ends;
  std::array<double, 2> heights{};
};

// The road is flooded a stretch at a time. Each adds what the culverts of those before it leave undrained.
std::vector<Culvert> culverts_of(const Brief& brief, const Stations& stations,
                                 const std::function<void(const Block&)>& lay, const Progress& progress) {
  constexpr std::size_t kStretch = 64;  // Stations, as is the next.
  constexpr double kMargin = 32;
  const std::span<const Vec3> places = stations.places;
  const shapes::Datum& datum = brief.route.spline.datum();
  // Each lattice has its own small pits where a bank meets a hillside. Those that matter are the recipe's.
  const bool near_cell = !datum.planet() && brief.cell < 1.5 * stations.step && stations.step < 1.5 * brief.cell;
  const Grid grid = brief.survey_grid(near_cell ? brief.cell : stations.step);
  const Grid open{grid.extent, grid.columns, grid.rows};
  const double margin = kMargin * std::max(stations.step, grid.ground_spacing() / 4);
  std::vector<Culvert> culverts;
  std::vector<std::pair<Window, Window>> ends;  // The samples at those of each.
  for (std::size_t first = 0; first < places.size(); first += kStretch) {
    const Window window =
        window_round(places.subspan(first, std::min(kStretch, places.size() - first)), margin, grid, datum);
    if (window.empty()) continue;
    const Raster before = brief.subgrade.ground.read(grid, window, progress);
    Raster after(window);
    lay({grid, after.view(), before.view()});
    const auto point = [&](Index i) {
      return datum.point(open.position(window.column + i % window.width, window.row + i / window.width));
    };
    std::vector<Pipe> pipes;
    const auto index_of = [&](const Window& one) {
      return (one.row - window.row) * window.width + one.column - window.column;
    };
    const auto sample_at = [&](Index i) {
      return Window{window.column + i % window.width, window.row + i / window.width, 1, 1};
    };
    for (const auto& [inlet, outlet] : ends) {
      if (window.contains(inlet))
        pipes.push_back({index_of(inlet), index_of(window.contains(outlet) ? outlet : inlet)});
    }
    const std::size_t known = pipes.size();
    complete_pipes(before, after, pipes);
    for (const auto [inlet, outlet] : std::span(pipes).subspan(known)) {
      const Vec3 at = point(inlet);
      const auto nearest =
          std::ranges::min_element(places, {}, [&](Vec3 place) { return dot(place - at, place - at); });
      const auto station = std::size_t(nearest - places.begin());
      if (length(*nearest - at) > margin) continue;
      ends.emplace_back(sample_at(inlet), sample_at(outlet));
      culverts.push_back({station, {at, point(outlet)}, {after.samples()[inlet], after.samples()[outlet]}});
    }
  }
  return culverts;
}

}  // namespace

std::vector<Feature> crossings_of(const Brief& brief, const shapes::GradeLine& line,
                                  const std::function<void(const Block&)>& lay, double longitude,
                                  const Progress& progress) {
  const shapes::Spline& spline = brief.route.spline;
  const double width = 2 * brief.route.half_width;
  const Stations stations(spline, std::max(0.375 * width, Design::step_of(brief) / 4));
  const std::vector<Range> bridges = bridges_of(brief, progress);
  std::multimap<double, Feature> marks;  // By station.
  for (const Range span : bridges) {
    shapes::Traceable deck{[&](double station) { return spline.position_at(station); },
                           [&](double station) { return line.at(station); },
                           std::vector<double>(std::size_t(span.span() / stations.step) + 2), kTolerance};
    for (std::size_t k = 0; k < deck.stops.size(); ++k) {
      deck.stops[k] = maths::lerp(span.low, span.high, double(k) / double(deck.stops.size() - 1));
    }
    marks.emplace(span.low,
                  Feature{.parts = {trace_line(deck, spline.datum(), longitude)}, .values = {width, 0, 1, 0}});
  }
  for (const Culvert& culvert : culverts_of(brief, stations, lay, progress)) {
    const double station = double(culvert.station) * stations.step;
    if (std::ranges::any_of(bridges,
                            [&](Range span) { return std::abs(station - span.middle()) < span.span() / 2 + width; }))
      continue;
    const shapes::Traceable pipe{
        [&](double share) { return culvert.ends[0] + (culvert.ends[1] - culvert.ends[0]) * share; },
        [&](double share) { return maths::lerp(culvert.heights[0], culvert.heights[1], share); },
        {0, 1},
        kTolerance};
    marks.emplace(station,
                  Feature{.parts = {trace_line(pipe, spline.datum(), longitude)}, .values = {kCulvertWidth, 0, 0, 1}});
  }
  std::vector<Feature> all;
  all.reserve(marks.size());
  for (auto& [station, mark] : marks) all.push_back(std::move(mark));
  return all;
}

}  // namespace esker::roads
