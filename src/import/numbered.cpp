#include "import/numbered.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/error.h"
#include "core/hash.h"
#include "core/text.h"

namespace esker::ops {
namespace {

namespace fs = std::filesystem;

constexpr Index kWidestOverlap = 64;

// Takes an axis and its number, such as "_x12", off the end of `name`.
std::optional<std::pair<char, Index>> take_number(std::string& name) {
  const std::size_t letter = name.find_last_not_of("0123456789");
  if (letter == std::string::npos || (name[letter] != 'x' && name[letter] != 'y')) return {};
  const std::optional<int> number = to_number<int>(std::string_view(name).substr(letter + 1));
  if (!number) return {};
  const char axis = name[letter];
  name.resize(letter);
  if (name.ends_with('_') || name.ends_with('-')) name.pop_back();
  return std::pair{axis, Index(*number)};
}

Raster read(const HeightmapReader& file, const Window& window) {
  Raster samples(window);
  file.read(samples.view());
  return samples;
}

Hash hash_of(ConstView line) {
  Hash hash = 0;
  for (Index r = 0; r < line.height(); ++r) {
    for (Index c = 0; c < line.width(); ++c) hash = mix_number(hash, std::isnan(line(c, r)) ? kVoid : line(c, r));
  }
  return hash;
}

// A tile along one axis. Lines are its columns or its rows.
struct Span {
  Index samples = 0;
  Hash first_line = 0;
  std::vector<Hash> last_lines;  // From the edge inward.
};

struct Tile {
  const fs::path* path = nullptr;
  Span across;
  Span down;
  Raster top;
  Raster bottom;
};

Tile edges_of(const fs::path& path, const HeightmapReader& file) {
  const Index columns = file.info().columns;
  const Index rows = file.info().rows;
  Tile tile{&path, {columns}, {rows}, read(file, {0, 0, columns, 1}), read(file, {0, rows - 1, columns, 1})};
  tile.across.first_line = hash_of(read(file, {0, 0, 1, rows}).view());
  tile.down.first_line = hash_of(tile.top.view());
  const auto strip = [](Index samples) { return std::clamp<Index>(samples / 2, 1, kWidestOverlap); };
  const Raster east = read(file, {columns - strip(columns), 0, strip(columns), rows});
  const Raster south = read(file, {0, rows - strip(rows), columns, strip(rows)});
  for (Index i = 1; i <= east.width(); ++i) {
    tile.across.last_lines.push_back(hash_of(east.view().crop({columns - i, 0, 1, rows})));
  }
  for (Index i = 1; i <= south.height(); ++i) {
    tile.down.last_lines.push_back(hash_of(south.view().crop({0, rows - i, columns, 1})));
  }
  return tile;
}

using Tiles = std::map<std::pair<Index, Index>, Tile>;  // By x, then y.

// Whether tiles meet far better if y counts from the south.
bool counts_from_south(const Tiles& tiles) {
  const auto mismatch = [](const Tile& north, const Tile& south) {
    double sum = 0;
    for (Index c = 0; c < std::min(north.bottom.width(), south.top.width()); ++c) {
      const double step = std::abs(north.bottom(c, 0) - south.top(c, 0));
      if (std::isfinite(step)) sum += step;
    }
    return sum;
  };
  double from_north = 0;
  double from_south = 0;
  for (const auto& [number, tile] : tiles) {
    const auto next = tiles.find({number.first, number.second + 1});
    if (next == tiles.end()) continue;
    from_north += mismatch(tile, next->second);
    from_south += mismatch(next->second, tile);
  }
  return from_south < from_north / 2;
}

// The one overlap at which every tile repeats its neighbour's samples, or else 0. Level edges repeat at any: then tiles
// of an odd size, such as 2^n + 1, share their edges.
Index overlap_of(const Tiles& tiles) {
  std::set<std::size_t> depths;
  for (Index i = 0; i < kWidestOverlap; ++i) depths.insert(i);
  const auto meet = [&](const Span& before, const Span& after) {
    std::erase_if(depths, [&](std::size_t i) {
      return i >= before.last_lines.size() || before.last_lines[i] != after.first_line;
    });
  };
  for (const auto& [number, tile] : tiles) {
    const auto [x, y] = number;
    if (const auto east = tiles.find({x + 1, y}); east != tiles.end()) meet(tile.across, east->second.across);
    if (const auto south = tiles.find({x, y + 1}); south != tiles.end()) meet(tile.down, south->second.down);
  }
  if (depths.size() == 1) return Index(*depths.begin()) + 1;
  return depths.contains(0) ? tiles.begin()->second.across.samples % 2 : 0;
}

// The first sample of each column of tiles, or of each row. One that is missing is as wide as the widest.
std::map<Index, Index> starts_of(const Tiles& tiles, bool across, Index overlap) {
  std::map<Index, const Tile*> firsts;
  const auto samples = [&](const Tile& tile) { return (across ? tile.across : tile.down).samples; };
  Index widest = 0;
  for (const auto& [number, tile] : tiles) {
    const Tile& first = *firsts.try_emplace(across ? number.first : number.second, &tile).first->second;
    if (samples(first) != samples(tile)) {
      throw InputError(
          fmt::format("{} has {} {}, but {}, which its name puts in line with it, has {}", tile.path->string(),
                      samples(tile), across ? "columns" : "rows", first.path->string(), samples(first)),
          "keep only the tiles of one build in the folder");
    }
    widest = std::max(widest, samples(tile));
  }
  std::map<Index, Index> starts;
  Index next = firsts.begin()->first;
  Index start = 0;
  for (const auto& [number, tile] : firsts) {
    starts[number] = start += (number - next) * (widest - overlap);
    start += samples(*tile) - overlap;
    next = number + 1;
  }
  return starts;
}

}  // namespace

std::optional<TileName> tile_name(const fs::path& path) {
  std::string name = lowercase(path.stem().string());
  const auto second = take_number(name);
  const auto first = second ? take_number(name) : std::nullopt;
  if (!first || !second || first->first == second->first) return {};
  const auto [x, y] = std::minmax(*first, *second);
  return TileName{name + lowercase(path.extension().string()), x.second, y.second};
}

std::vector<Window> lay_numbered_tiles(const std::vector<fs::path>& files, const FilePool& pool) {
  Tiles tiles;
  for (const fs::path& path : files) {
    const TileName name = tile_name(path).value_or(TileName{});
    const auto [known, added] = tiles.try_emplace({name.x, name.y}, edges_of(path, *pool.reader(path)));
    if (!added) {
      throw InputError(fmt::format("{} and {} have the same numbers", known->second.path->string(), path.string()),
                       "give each set of tiles a layer of its own");
    }
  }
  if (counts_from_south(tiles)) {
    Tiles turned;
    for (auto& [number, tile] : tiles) turned[{number.first, -number.second}] = std::move(tile);
    tiles = std::move(turned);
  }
  const Index overlap = overlap_of(tiles);
  const std::map<Index, Index> columns = starts_of(tiles, true, overlap);
  const std::map<Index, Index> rows = starts_of(tiles, false, overlap);
  std::vector<Window> windows(files.size());
  for (const auto& [number, tile] : tiles) {
    windows[tile.path - files.data()] = {columns.at(number.first), rows.at(number.second), tile.across.samples,
                                         tile.down.samples};
  }
  return windows;
}

}  // namespace esker::ops
