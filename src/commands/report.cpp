#include "commands/report.h"

#include <fmt/format.h>

#include "core/parallel.h"
#include "core/simd.h"
#include "formats/gis.h"
#include "ops/heightmap/source.h"

namespace esker::commands {

Json samples_json(Index columns, Index rows, const Statistics& statistics) {
  const auto if_any = [&](double value) { return statistics.valid > 0 ? Json(value) : Json(); };
  return {{"columns", columns},
          {"rows", rows},
          {"min", if_any(statistics.range.low)},
          {"max", if_any(statistics.range.high)},
          {"mean", if_any(statistics.mean())},
          {"nodata", statistics.voids}};
}

void check_measurable(const Window& window) {
  constexpr Index kMostSamples = Index(1) << 38;  // As many as one file may hold.
  if (window.samples() <= kMostSamples) return;
  throw InputError(fmt::format("{} x {} samples are too many to measure: the limit is {} in all", window.width,
                               window.height, kMostSamples),
                   "use a lower --resolution, or a --window");
}

std::string range_text(Range range, std::string_view unit) {
  if (range.empty()) return "all void";
  return fmt::format("{:.6g} to {:.6g}{}{}", range.low, range.high, unit.empty() ? "" : " ", unit);
}

std::string json_text(Json report, double seconds) {
  report["seconds"] = seconds;
  report["threads"] = thread_count();
  report["simd"] = current_simd();
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

namespace {

void add_roads(const Terrain& terrain, const Progress& progress, std::string& text, Json& json) {
  const std::vector<RoadSummary> roads = terrain.roads(progress);
  if (roads.empty()) return;
  const std::vector<LayerSummary> layers = terrain.layers();
  for (const RoadSummary& road : roads) {
    const std::string& name = layers[road.layer].name;
    text += fmt::format("the road of layer {} has up to {:.1f} m of cut and {:.1f} m of fill{}\n",
                        name.empty() ? std::to_string(road.layer + 1) : '"' + name + '"', road.cut, road.fill,
                        road.estimated ? ", as far as a grid this coarse shows" : "");
    json["roads"].push_back({{"layer", road.layer + 1},
                             {"name", name.empty() ? Json() : Json(name)},
                             {"cut", road.cut},
                             {"fill", road.fill},
                             {"estimated", road.estimated}});
  }
}

}  // namespace

v1::Report report_of(const Job& job, Json json) {
  std::string text = job.text();
  const Recipe* recipe = job.loaded();
  if (recipe == nullptr) return {text, json_text(std::move(json), job.seconds())};
  const std::string& crs = recipe->world.crs;
  if (!crs.empty()) json["crs"] = crs;
  for (const ops::SourceReport& source : ops::report_sources(*recipe)) {
    const bool projected = !source.crs.empty() && !crs.empty() && !same_crs(source.crs, crs);
    if (projected) {
      text += fmt::format("{} is in {}, and the world in {}\n", source.name, crs_name(source.crs), crs_name(crs));
    }
    if (const Index voids = source.voids_filled; voids > 0) {
      text += fmt::format("filled {} void{} in {}\n", voids, voids == 1 ? "" : "s", source.name);
    }
    json["imports"].push_back({{"path", source.name},
                               {"crs", source.crs.empty() ? Json() : Json(source.crs)},
                               {"voids_filled", source.voids_filled}});
  }
  if (const Terrain* terrain = job.built()) add_roads(*terrain, job.progress(), text, json);
  return {text, json_text(std::move(json), job.seconds())};
}

std::string effort_text(double seconds) {
  return fmt::format("in {:.2f} s ({}, {} thread{})", seconds, current_simd(), thread_count(),
                     thread_count() == 1 ? "" : "s");
}

}  // namespace esker::commands
