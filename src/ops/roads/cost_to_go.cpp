#include "ops/roads/cost_to_go.h"

#include <bit>
#include <numeric>
#include <queue>

namespace esker::roads {
namespace {

constexpr Index kLongestMove = 4;  // Cells along either axis.
constexpr Index kSectors = CostToGo::kSectors;
constexpr double kTurnCost = 10;  // Of a metre of bend.
constexpr double kCliffCost = 1000;
constexpr float kWinding = 6;  // Of each metre that switchbacks would add, with their hairpins.

struct Move {
  Index start = 0;                 // From the index of its end, as are the next.
  std::array<Index, 2> between{};  // They lie evenly about its middle.
  float run = 0;
};

// By the sector of their heading. Row 0 is north.
std::array<std::vector<Move>, kSectors> moves_on(Index stride, Vec2 cell) {
  std::array<std::vector<Move>, kSectors> moves;
  for (Index r = -kLongestMove; r <= kLongestMove; ++r) {
    for (Index c = -kLongestMove; c <= kLongestMove; ++c) {
      if (std::gcd(c, r) != 1) continue;
      const auto thirds = [&](Index k) { return floor_div(2 * k * r + 3, 6) * stride + floor_div(2 * k * c + 3, 6); };
      const Vec2 way{double(-c) * cell.x, double(r) * cell.y};
      const double sector = std::round(maths::atan2(way.y, way.x) / (2 * maths::kPi) * kSectors);
      moves[floor_mod(Index(sector), kSectors)].push_back({thirds(3), {thirds(1), thirds(2)}, float(length(way))});
    }
  }
  return moves;
}

// Whether a sample lies in water that is too deep to cross, or too far from any shore.
bool is_open_water(const Raster& water, Index column, Index row, Vec2 cell, double deepest) {
  const auto all_deeper = [&](Halo reach, double depth) {
    const Window near = overlap(Window{column, row, 1, 1}.grown(reach), {0, 0, water.width(), water.height()});
    for (Index r = near.row; r < near.end_row(); ++r) {
      for (Index c = near.column; c < near.end_column(); ++c) {
        if (!(water(c, r) > depth)) return false;
      }
    }
    return true;
  };
  const auto cells = [](double side) { return std::min<Index>(Index(kLongestBridge / 2 / side) + 1, 16); };
  return all_deeper({1, 1}, deepest) || all_deeper({cells(cell.x), cells(cell.y)}, 0);
}

struct Cell {
  float ground = 0;
  float unit = HUGE_VALF;  // The cost of a metre of road.
  // That of turning from each sector to the next. Opposite ways cost the same.
  std::array<float, kSectors / 2> turns{};
};

// No road passes a border as wide as the longest move.
std::vector<Cell> cells_of(const Land::Sheet& sheet, const Standard& standard, Vec2 cell) {
  const Raster& z = sheet.ground;
  std::vector<Cell> cells(z.window().samples());
  const double arc = standard.radius * 2 * maths::kPi / kSectors;
  constexpr double kSafe = 0.6;  // Of the next. Turns on steeper ground soon cost far more.
  // The hillside on which a hairpin just fits.
  const double steepest =
      (standard.deepest + maths::kPi * standard.radius * standard.grade / 2) / (standard.radius + standard.half_width);
  std::array<Vec2, kSectors / 2> ways;  // Between each sector and the next.
  for (std::size_t k = 0; k < ways.size(); ++k) ways[k] = maths::direction(double(2 * k + 1) / (2 * kSectors));
  for (Index r = kLongestMove; r < z.height() - kLongestMove; ++r) {
    for (Index c = kLongestMove; c < z.width() - kLongestMove; ++c) {
      const Vec2 rise{(z(c + 1, r) - z(c - 1, r)) / cell.x, (z(c, r - 1) - z(c, r + 1)) / cell.y};
      const double slope = std::isnan(rise.x + rise.y) ? 0 : length(rise) / 2;
      const bool wet = sheet.water.width() > 0 && sheet.water(c, r) > 0;
      if (std::isnan(z(c, r)) || (wet && is_open_water(sheet.water, c, r, cell, standard.deepest))) continue;
      Cell& own = cells[r * z.width() + c];
      own = {z(c, r), float(standard.cost_across(slope) + (wet ? kWetCost : 0))};
      for (std::size_t k = 0; k < ways.size(); ++k) {
        // A hairpin turns through the fall line, and a road that follows a contour never does.
        const double fall = slope > 0 ? std::abs(dot(rise, ways[k])) / 2 : 0;
        own.turns[k] = float(arc * (kTurnCost + standard.cost_at(fall * standard.radius) / 3 +
                                    kCliffCost * maths::square(std::max(fall / steepest - kSafe, 0.0))));
      }
    }
  }
  return cells;
}

}  // namespace

CostToGo::CostToGo(const Land& land, const Standard& standard, const shapes::Box& box, double spacing, Vec2 goal) {
  const Grid grid = land.lattice(spacing);
  const Window window = shapes::window_around(grid, box).grown({kLongestMove + 1, kLongestMove + 1});
  const Vec2 cell = grid.spacing();
  corner_ = grid.position(window.column, window.row);
  density_ = {1 / cell.x, 1 / cell.y};
  columns_ = window.width;
  const std::vector<Cell> cells = cells_of(land.read(spacing, window), standard, cell);
  costs_.assign(cells.size() * kSectors, HUGE_VALF);

  // A cost's bits, then an index: costs are never negative, so these sort by cost, and ties by index.
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> open;
  const auto reach = [&](Index i, Index sector, float total) {
    const Index state = i * kSectors + sector;
    if (!(total < costs_[state])) return;
    costs_[state] = total;
    open.push(std::uint64_t(std::bit_cast<std::uint32_t>(total)) << 32 | std::uint64_t(state));
  };
  const Window around = shapes::window_around(grid, shapes::Box::at(shapes::in_space(goal)));
  for (Index r = around.row; r < around.end_row(); ++r) {
    for (Index c = around.column; c < around.end_column(); ++c) {
      const Index i = (r - window.row) * window.width + c - window.column;
      for (Index sector = 0; sector < kSectors; ++sector) {
        reach(i, sector, cells[i].unit * float(length(grid.position(c, r) - goal)));
      }
    }
  }
  const auto moves = moves_on(window.width, cell);
  const auto run_a_metre = float(1 / standard.grade);
  const auto roughness = float(standard.cost_at(0.4));  // A hump of 1 m needs about that much earthwork.
  while (!open.empty()) {
    const auto state = Index(open.top() & 0xffffffff);
    const auto so_far = std::bit_cast<float>(std::uint32_t(open.top() >> 32));
    open.pop();
    if (so_far > costs_[state]) continue;
    const Index i = state / kSectors;
    const Index sector = state % kSectors;
    const Cell& end = cells[i];
    const Index before = (sector + kSectors - 1) % kSectors;
    reach(i, before, so_far + end.turns[before % (kSectors / 2)]);
    reach(i, (sector + 1) % kSectors, so_far + end.turns[sector % (kSectors / 2)]);
    for (const Move& move : moves[sector]) {
      const Cell& start = cells[i + move.start];
      const Cell& a = cells[i + move.between[0]];
      const Cell& b = cells[i + move.between[1]];
      const float extra = std::max(std::abs(end.ground - start.ground) * run_a_metre - move.run, 0.0F);
      const float unit = (start.unit + end.unit + 2 * (a.unit + b.unit)) / 6;
      const float hump = a.ground + b.ground - start.ground - end.ground;
      reach(i + move.start, sector, so_far + (move.run + kWinding * extra) * unit + move.run * roughness * hump * hump);
    }
  }
}

float CostToGo::at(Vec2 point, double heading) const {
  const double column = (point.x - corner_.x) * density_.x;
  const double row = (corner_.y - point.y) * density_.y;
  const auto c = Index(column);
  const auto r = Index(row);
  const auto sector = Index(heading * kSectors);
  const auto share = float(heading * kSectors - double(sector));
  const auto corner = [&](Index x, Index y) {
    const float* costs = &costs_[(y * columns_ + x) * kSectors];
    const float own = costs[sector % kSectors];
    const float next = costs[(sector + 1) % kSectors];
    // It is level across the better sector, or roads would be drawn to the points of the compass.
    const float astray = own <= next ? 2 * share - 1 : 1 - 2 * share;
    return std::min(own, next) + std::abs(next - own) * std::max(astray, 0.0F);
  };
  const auto along = [&](Index y) { return maths::lerp(corner(c, y), corner(c + 1, y), float(column - double(c))); };
  const float cost = maths::lerp(along(r), along(r + 1), float(row - double(r)));
  if (cost < HUGE_VALF) return cost;
  float least = HUGE_VALF;  // A corner is barred.
  for (const float other : {corner(c, r), corner(c + 1, r), corner(c, r + 1), corner(c + 1, r + 1)}) {
    if (other < least) least = other;
  }
  return least + float(kWetCost / density_.x);
}

float CostToGo::at(Vec2 point) const {
  float least = HUGE_VALF;
  for (Index sector = 0; sector < kSectors; ++sector) least = std::min(least, at(point, double(sector) / kSectors));
  return least;
}

}  // namespace esker::roads
