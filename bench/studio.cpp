// What an edit in the studio costs before its first picture.
#include <fmt/format.h>
#include <unistd.h>

#include "bench.h"
#include "engine/bake_cache.h"
#include "ops/registry.h"
#include "recipe/load.h"
#include "server/studio/folder.h"
#include "server/studio/preview.h"
#include "targets/heightmap_export.h"

namespace esker::bench {
namespace {

namespace fs = std::filesystem;
using namespace server::studio;

void preview(Terrains& terrains, const std::string& text, Index side) {
  const Lease lease = terrains.load({"bench.toml", text});
  const Extent extent = lease.live->recipe().world.grid.extent;
  keep(sample(*lease.live, {extent, side, side, true, true})[0]);
}

double build_seconds(const fs::path& recipe) {
  const fs::path output = fs::temp_directory_path() / fmt::format("esker-bench-{}.png", getpid());
  const double seconds = seconds_for([&] {
    const Terrain terrain(load_recipe(recipe, {.resolution = Resolution{2049}}), ops::registry());
    export_heightmap(terrain.heights(), terrain.world(), {output, terrain.world().grid.written()});
  });
  fs::remove(output);
  fs::remove(output.string() + ".json");
  return seconds;
}

// Each edit gives the first noise a seed that it has not had, so that no bake can be reused.
double noise_edit_seconds(const Folder& folder, const std::string& text) {
  const std::string noise = "op = \"noise\"\n";
  Terrains terrains(folder);
  int seed = 100;
  return seconds_for([&] {
    const std::string line = fmt::format("seed = {}\n", ++seed);
    preview(terrains, std::string(text).insert(text.find(noise) + noise.size(), line), LiveTerrain::kDraftSamples);
  });
}

void edit_after_erosion(const Folder& folder) {
  constexpr Index kSide = 513;
  Terrains terrains(folder);
  int step = 40;
  const std::string text = folder.read("alps.toml").text + "[[layer]]\nop = 'terrace'\nstep = ";
  const auto edit = [&](Index side) { preview(terrains, text + std::to_string(++step), side); };
  edit(LiveTerrain::kDraftSamples);
  edit(kSide);
  const std::size_t first = terrains.bakes().made();
  const double coarse = seconds_for([&] { edit(LiveTerrain::kDraftSamples); });
  const double fine = seconds_for([&] { edit(kSide); });
  fmt::print("\nalps with a terrace on top makes {} bakes. Edits to the terrace make {} more,\n", first,
             terrains.bakes().made() - first);
  fmt::print("and each takes {:.0f} ms to its first preview, and {:.0f} ms to one of {}.\n", coarse * 1e3, fine * 1e3,
             kSide);
}

// A row of five points, as the studio writes a short drag. Each number gives another.
std::string stroke_row(const Extent& world, Index number, double radius) {
  const auto share = [&](int part) { return double(mix(mix(1, number), part) % 1000) / 1000; };
  std::string row = fmt::format("  [{:.0f}, {:.0f}", radius, number % 2 == 0 ? radius / 4 : -radius / 4);
  for (int point = 0; point < 5; ++point) {
    const Vec2 at = world.origin + Vec2{share(0) * world.size.x + point * radius, share(1) * world.size.y};
    row += fmt::format(", {:.0f}, {:.0f}", at.x, at.y + radius * share(2 + point));
  }
  return row + "],\n";
}

// From one more stroke, in a layer that has `earlier` and that starts at `at` in the text, to its first preview.
double stroke_seconds(const Folder& folder, const std::string& text, std::size_t at, Index earlier) {
  Terrains terrains(folder);
  const Extent world = terrains.load({"bench.toml", text}).live->recipe().world.grid.extent;
  std::string layer = "[[layer]]\nop = \"strokes\"\nstrokes = [\n";
  Index count = 0;
  while (count < earlier) layer += stroke_row(world, count++, world.size.x / 400);
  const auto stroke = [&] {
    layer += stroke_row(world, count++, world.size.x / 25);
    preview(terrains, std::string(text).insert(at, layer + "]\n\n"), LiveTerrain::kDraftSamples);
  };
  stroke();
  return seconds_for(stroke);
}

void strokes_against_previews(const Folder& folder) {
  fmt::print(
      "\nFrom a stroke to the same preview, as a ratio to an edit of the first noise. The last two columns are of\n"
      "a recipe with 10,000 strokes: against the same edit of that recipe, and in ms.\n\n");
  fmt::print("{:<10}{:>16}{:>10}{:>12}{:>8}\n", "example", "under erosion", "on top", "10,001st", "ms");
  for (const std::string name : {"alps", "hills", "canyon"}) {
    const std::string text = folder.read(name + ".toml").text + "\n";
    const std::size_t under = text.rfind("[[layer]]", text.find("op = \"erode\""));
    const std::size_t on_top = std::min(text.find("[[layer]]", under + 1), text.size());
    const Extent world = load_recipe(folder.root() / (name + ".toml")).world.grid.extent;
    std::string many = "[[layer]]\nop = \"strokes\"\nstrokes = [\n";
    for (Index i = 0; i < 10'000; ++i) many += stroke_row(world, i, world.size.x / 400);
    const double first = noise_edit_seconds(folder, text);
    const double crowded = stroke_seconds(folder, text, under, 10'000);
    fmt::print("{:<10}{:>16.2f}{:>10.2f}{:>12.2f}{:>8.0f}\n", name, stroke_seconds(folder, text, under, 0) / first,
               stroke_seconds(folder, text, on_top, 0) / first,
               crowded / noise_edit_seconds(folder, std::string(text).insert(under, many + "]\n\n")), crowded * 1e3);
  }
}

}  // namespace

void studio_topic() {
  const Folder folder(ESKER_SOURCE_DIR "/examples");
  fmt::print("From an edit of the first noise to {0} x {0} heights, water and colours, on one thread\n\n",
             LiveTerrain::kDraftSamples);
  fmt::print("{:<10}{:>14}{:>18}{:>8}\n", "example", "preview, ms", "2049 build, ms", "share");
  for (const std::string name : {"downs", "alps", "hills", "canyon"}) {
    const double edit = noise_edit_seconds(folder, folder.read(name + ".toml").text);
    const double build = build_seconds(folder.root() / (name + ".toml"));
    fmt::print("{:<10}{:>14.1f}{:>18.0f}{:>8.3f}\n", name, edit * 1e3, build * 1e3, edit / build);
  }
  edit_after_erosion(folder);
  strokes_against_previews(folder);
}

}  // namespace esker::bench
