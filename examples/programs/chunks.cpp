// Streams the chunks round a player who walks east.
#include <algorithm>
#include <cstdio>
#include <esker/esker.hpp>
#include <map>

int main() try {
  const esker::Recipe recipe = esker::Recipe().set("seed", 7).layer("noise", {{"type", "ridged"}, {"amplitude", 900}});
  const esker::Terrain terrain = esker::Terrain(recipe, {.threads = 1}).with_spacing(2);

  constexpr std::int64_t kCells = 64;  // Neighbours share an edge, so a chunk has 65 x 65 samples.
  std::map<std::pair<int, int>, std::vector<float>> chunks;
  for (int player = 0; player < 4; ++player) {
    std::erase_if(chunks, [&](const auto& chunk) { return chunk.first.first < player - 1; });
    int made = 0;
    for (int x = player - 1; x <= player + 1; ++x) {
      for (int y = -1; y <= 1; ++y) {
        if (chunks.contains({x, y})) continue;
        chunks[{x, y}] = terrain.read({x * kCells, y * kCells, kCells + 1, kCells + 1});
        ++made;
      }
    }
    std::printf("chunk %d: %d new, summit %.2f m\n", player, made, std::ranges::max(chunks[{player, 0}]));
  }
} catch (const esker::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
