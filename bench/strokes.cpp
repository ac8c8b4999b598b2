// What 10,000 brush strokes cost: to load, where they lie, and far from them.
#include <fmt/format.h>

#include "bench.h"
#include "engine/terrain.h"
#include "ops/registry.h"
#include "recipe/load.h"

namespace esker::bench {
namespace {

// Each has 8 points and a radius of 20 to 80 m. All lie in the south-west quarter of the world.
std::string recipe_with(int count, std::string_view tool) {
  std::string text = "world = {size = 32768, resolution = 4097}\n[[layer]]\nop = 'noise'\n";
  if (count == 0) return text;
  text += fmt::format("[[layer]]\nop = 'strokes'\ntool = '{}'\nstrokes = [\n", tool);
  for (int i = 0; i < count; ++i) {
    text += fmt::format("[{:.0f}, 0.5", 20 + 60 * unit(mix(1, i)));
    Vec2 at{15'000 * unit(mix(2, i)), 15'000 * unit(mix(3, i))};
    for (int k = 0; k < 8; ++k) {
      text += fmt::format(", {:.1f}, {:.1f}", at.x, at.y);
      at = at + Vec2{signed_unit(mix(4, i, k / 4)), signed_unit(mix(5, i, k / 4))} * 40;
    }
    text += "],\n";
  }
  return text + "]\n";
}

Terrain loaded(const std::string& text) { return {parse_recipe(text, "strokes", "."), ops::registry()}; }

double seconds_to_read(const Terrain& terrain, const Window& window) {
  return seconds_for(
      [&] { terrain.heights().stream(terrain.world().grid, window, [](ConstView band) { keep(band(0, 0)); }); });
}

}  // namespace

void strokes_topic() {
  constexpr Window kAmong{256, 2560, 1024, 1024};
  constexpr Window kFar{2560, 256, 1024, 1024};
  const double bare = seconds_to_read(loaded(recipe_with(0, "")), kFar);
  fmt::print("1024 x 1024 samples of 8 m on one thread, as ratios to the noise alone, which takes {:.1f} ms\n\n",
             1e3 * bare);
  fmt::print("{:<8}{:>9}{:>8}{:>8}{:>10}{:>10}\n", "tool", "strokes", "far", "among", "parse ms", "load ms");
  for (const std::string_view tool : {"raise", "smooth", "paint"}) {
    for (const int count : {100, 10'000}) {
      const std::string text = recipe_with(count, tool);
      const Terrain terrain = loaded(text);
      fmt::print("{:<8}{:>9}{:>8.2f}{:>8.2f}{:>10.1f}{:>10.1f}\n", tool, count, seconds_to_read(terrain, kFar) / bare,
                 seconds_to_read(terrain, kAmong) / bare,
                 1e3 * seconds_for([&] { keep(double(parse_recipe(text, "strokes", ".").layers.size())); }),
                 1e3 * seconds_for([&] { keep(loaded(text).world().cell); }));
    }
  }
}

}  // namespace esker::bench
