#include "ops/heightmap/void_bodies.h"

#include <set>

#include "core/grid.h"
#include "ops/heightmap/tiles.h"

namespace esker::ops {
namespace {

constexpr Index kTileSide = 512;
constexpr std::size_t kMostTiles = 64;
constexpr int kValid = -1;  // The label of a sample that is no void.

bool is_valid(float sample) { return std::isfinite(sample); }

// Square metres. A file with no place has one sample a metre.
double cell_area(const HeightmapInfo& file) {
  if (!file.extent) return 1;
  const double unit = file.in_degrees ? Ellipsoid::wgs84().metres_a_degree() : 1;
  const Vec2 cell = Grid{*file.extent, file.columns, file.rows}.spacing() * unit;
  return cell.x * cell.y;
}

}  // namespace

// Counts of samples.
struct VoidBodies::Measures {
  Index area = 0;
  Index at_edge = 0;  // Of the file.
  Index rim = 0;
  Index shore = 0;
  Index cliff = 0;

  void include(const Measures& other) {
    area += other.area;
    at_edge += other.at_edge;
    rim += other.rim;
    shore += other.shore;
    cliff += other.cliff;
  }
};

struct VoidBodies::Tile {
  Window window;
  std::vector<int> labels;  // Empty if the tile has no void, or nothing else.
  std::vector<Measures> parts;
  std::vector<bool> on_border;  // For each part: it may go on in another tile.
  std::vector<Rim> rims;

  int label(Index column, Index row) const {
    if (labels.empty()) return parts.empty() ? kValid : 0;
    return labels[(row - window.row) * window.width + column - window.column];
  }

  // Voids that touch at a corner are one body, since a narrow inlet may run any way.
  void label_voids(ConstView samples) {
    labels.assign(window.samples(), kValid);
    std::vector<Index> front;
    const auto reach = [&](Index c, Index r) {
      const Index i = r * window.width + c;
      if (labels[i] != kValid || is_valid(samples(c, r))) return;
      labels[i] = int(parts.size());
      front.push_back(i);
    };
    for (Index seed = 0; seed < window.samples(); ++seed) {
      reach(seed % window.width, seed / window.width);
      if (front.empty()) continue;
      Measures part;
      for (; !front.empty(); ++part.area) {
        const Window here{front.back() % window.width, front.back() / window.width, 1, 1};
        front.pop_back();
        const Window near = overlap(here.grown({1, 1}), {0, 0, window.width, window.height});
        for (Index r = near.row; r < near.end_row(); ++r) {
          for (Index c = near.column; c < near.end_column(); ++c) reach(c, r);
        }
      }
      parts.push_back(part);
    }
  }

  void measure_border(const Window& file) {
    on_border.resize(parts.size());
    const Window inner = file.grown({-1, -1});
    for (Index r = window.row; r < window.end_row(); ++r) {
      const bool whole_row = r == window.row || r == window.end_row() - 1;
      for (Index c = window.column; c < window.end_column();
           c += whole_row ? 1 : std::max<Index>(window.width - 1, 1)) {
        if (label(c, r) == kValid) continue;
        on_border[label(c, r)] = true;
        if (!inner.contains({c, r, 1, 1})) ++parts[label(c, r)].at_edge;
      }
    }
  }
};

VoidBodies::VoidBodies(std::shared_ptr<const HeightmapReader> file, const SeaSetting& sea)
    : file_(std::move(file)), sea_(sea), whole_{0, 0, file_->info().columns, file_->info().rows} {}

void VoidBodies::mark(View out) const {
  for_each_tile(whole_, kTileSide, out.window, [&](const Window& window) {
    const auto tile = tile_at(window);
    const View part = out.crop(overlap(window, out.window));
    int last = kValid;
    bool sea = false;
    for (Index r = 0; r < part.height(); ++r) {
      for (Index c = 0; c < part.width(); ++c) {
        const int label = tile->label(part.window.column + c, part.window.row + r);
        if (label != last) sea = label != kValid && holds_sea(*tile, label);
        last = label;
        part(c, r) = float(sea);
      }
    }
  });
}

std::vector<Rim> VoidBodies::rims(const Window& window) const {
  std::vector<Rim> found;
  for_each_tile(whole_, kTileSide, window, [&](const Window& own) {
    const auto tile = tile_at(own);
    std::ranges::copy_if(tile->rims, std::back_inserter(found), [&](const Rim& rim) {
      return window.contains({rim.column, rim.row, 1, 1}) && holds_sea(*tile, tile->label(rim.column, rim.row));
    });
  });
  return found;
}

std::shared_ptr<const VoidBodies::Tile> VoidBodies::tile_at(const Window& window) const {
  {
    const std::scoped_lock lock(tiles_mutex_);
    const auto known = std::ranges::find(tiles_, window, &Tile::window);
    if (known != tiles_.end()) {
      tiles_.splice(tiles_.begin(), tiles_, known);
      return tiles_.front();
    }
  }
  auto made = std::make_shared<const Tile>(labelled(window));
  const std::scoped_lock lock(tiles_mutex_);
  if (tiles_.size() == kMostTiles) tiles_.pop_back();
  return tiles_.emplace_front(std::move(made));
}

VoidBodies::Tile VoidBodies::labelled(const Window& window) const {
  const auto read = [&](Index halo) {
    Raster samples(overlap(window.grown({halo, halo}), whole_));
    file_->read(samples.view());
    return samples;
  };
  Tile tile{window};
  const Raster near = read(1);
  if (std::ranges::all_of(near.samples(), is_valid)) return tile;
  if (std::ranges::none_of(near.samples(), is_valid)) {
    tile.parts = {{.area = window.samples()}};
  } else {
    tile.label_voids(near.view().crop(window));
    tile.rims = find_rims(read(straight_length(info())), window, info(), sea_);
  }
  tile.measure_border(whole_);
  for (const Rim& rim : tile.rims) {
    tile.parts[tile.label(rim.column, rim.row)].include(
        {.rim = 1, .shore = Index(rim.kind == Rim::Kind::shore), .cliff = Index(rim.kind == Rim::Kind::cliff)});
  }
  return tile;
}

std::vector<VoidBodies::Part> VoidBodies::parts_beside(const Tile& tile, int label) const {
  std::set<Part> parts;
  const Window around = overlap(tile.window.grown({1, 1}), whole_);
  for_each_tile(whole_, kTileSide, around, [&](const Window& window) {
    if (window == tile.window) return;
    std::shared_ptr<const Tile> other;
    const Window own = overlap(window.grown({1, 1}), tile.window);
    for (Index i = 0; i < own.samples(); ++i) {
      const Window here{own.column + i % own.width, own.row + i / own.width, 1, 1};
      if (tile.label(here.column, here.row) != label) continue;
      if (!other) other = tile_at(window);
      const Window across = overlap(here.grown({1, 1}), window);
      for (Index k = 0; k < across.samples(); ++k) {
        const int next = other->label(across.column + k % across.width, across.row + k / across.width);
        if (next != kValid) parts.insert({window.column, window.row, next});
      }
    }
  });
  return {parts.begin(), parts.end()};
}

// Breadth first, so that a coast in a huge file is judged from the tiles near it.
bool VoidBodies::holds_sea(const Tile& tile, int label) const {
  if (!tile.on_border[label]) return is_small_sea(tile.parts[label]);  // It is whole, and enclosed.
  const std::scoped_lock lock(verdicts_mutex_);
  std::vector<Part> parts{{tile.window.column, tile.window.row, label}};
  if (const auto known = verdicts_.find(parts.front()); known != verdicts_.end()) return known->second;
  std::set<Part> met{parts.front()};
  Measures body;
  std::optional<bool> sea;
  for (std::size_t i = 0; i < parts.size() && !sea; ++i) {
    const auto [column, row, own] = parts[i];
    const auto here = tile_at(overlap({column, row, kTileSide, kTileSide}, whole_));
    body.include(here->parts[own]);
    if (is_open_sea(body)) sea = true;
    for (const Part& next : parts_beside(*here, int(own))) {
      if (const auto known = verdicts_.find(next); known != verdicts_.end()) sea = known->second;
      if (met.insert(next).second) parts.push_back(next);
    }
  }
  const bool verdict = sea.value_or(is_small_sea(body));
  for (const Part& part : parts) verdicts_[part] = verdict;
  return verdict;
}

// Once true of some of a body, this is true of all of it.
bool VoidBodies::is_open_sea(const Measures& body) const {
  constexpr Index kVast = Index(1) << 24;
  constexpr Index kLeastShore = 8;
  if (body.at_edge == 0 && body.area < kVast) return false;
  const bool wide = body.area >= std::min(whole_.samples() / 10, kVast);
  return body.shore >= kLeastShore || (wide && body.cliff >= straight_length(info()));
}

// Of a whole body: a cove at the file's edge, or a lagoon. A smaller hole in low ground is a building or a pond.
bool VoidBodies::is_small_sea(const Measures& body) const {
  constexpr double kLeastLagoon = 1e6;  // Square metres.
  return body.rim > 0 && 2 * body.shore >= body.rim &&
         (body.at_edge > 0 || double(body.area) * cell_area(info()) >= kLeastLagoon);
}

}  // namespace esker::ops
