// A planet's map tiles, as a folder.
#include <fmt/format.h>

#include "commands/outputs.h"
#include "commands/report.h"
#include "platform/output_guards.h"
#include "targets/cluster.h"
#include "targets/journal.h"
#include "targets/pyramid/pyramid.h"

namespace esker::commands {
namespace {

constexpr Index kTilesByDefault = 1000;

std::optional<TileFormat> format_named(const std::string& name) {
  const auto* found = std::ranges::find(kTileFormats, name, name_of);
  return found == kTileFormats.end() ? std::nullopt : std::optional(*found);
}

Pyramid pyramid_of(const Request& options) {
  const TileFormat format = format_named(options.target).value_or(TileFormat::cesium);
  return options.levels ? Pyramid(format, *options.levels, options.bounds)
                        : Pyramid::within(kTilesByDefault, format, options.bounds);
}

v1::Report write_pyramid(const Request& options, Job& job) {
  // Pyramids of two formats have a journal each, but may have the same names for their tiles.
  std::optional<NameLock> lock;
  if (!Cluster::is_worker()) lock.emplace(options.output / "pyramid", "to " + options.output.string());
  const Pyramid pyramid = pyramid_of(options);
  const Recipe& recipe = job.recipe();
  const Terrain& planet = job.terrain();
  const auto tiles = [](Index count) { return fmt::format("{} tile{}", count, count == 1 ? "" : "s"); };
  const bool widened = options.levels && options.levels->first > pyramid.first_level();
  job.note(fmt::format("making {} at levels {} to {}{}", tiles(pyramid.count()), pyramid.first_level(),
                       pyramid.last_level(), widened ? ", since Cesium reaches a tile through its parents" : ""));
  const PyramidReport report = export_pyramid(planet, pyramid, options.output, job.progress());
  const std::string index = (options.output / pyramid.index_name()).string();
  const std::string advice = figure_advice(pyramid.format(), *recipe.world.grid.planet);
  if (!advice.empty()) job.note("note: " + advice);
  if (report.dropped > 0)
    job.say(fmt::format("dropped {} that an earlier build had made of other land", tiles(report.dropped)));
  const std::string kept = report.kept > 0 ? fmt::format(" ({} kept from an earlier build)", report.kept) : "";
  job.say(fmt::format("wrote {} and {}{}: {:.1f} MB, {}, {}", index, tiles(report.tiles), kept,
                      double(report.bytes) / 1e6, range_text(report.heights, "m"), effort_text(job.seconds())));
  return report_of(job, {{"output", options.output.string()},
                         {"target", options.target},
                         {"index", index},
                         {"levels", {report.levels.first, report.levels.second}},
                         {"tiles", report.tiles},
                         {"kept", report.kept},
                         {"bytes", report.bytes},
                         {"min", report.heights.low},
                         {"max", report.heights.high}});
}

}  // namespace

std::vector<OutputKind> pyramid_outputs() {
  const auto kind = [](TileFormat format, const char* label) {
    return OutputKind{.name = "a folder of map tiles",
                      .label = label,
                      .group = "Map tiles",
                      .keys = {{"for", name_of(format)}},
                      .options = {"levels", "bounds"},
                      .flat = false,
                      .planet = true,
                      .parts = OutputKind::Parts::always,
                      .write = write_pyramid,
                      .check = [](const Request& options) { check_count(pyramid_of(options)); }};
  };
  return {kind(TileFormat::cesium, "Cesium"), kind(TileFormat::terrain_rgb, "Terrain-RGB"),
          kind(TileFormat::terrarium, "Terrarium")};
}

}  // namespace esker::commands
