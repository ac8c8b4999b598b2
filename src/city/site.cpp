#include "city/site.h"

#include <array>

#include "city/street_layer.h"
#include "core/maths.h"

namespace esker::city {
namespace {

constexpr double kSpacing = 5;  // Metres between the samples that judge the ground.
constexpr double kBank = 12;    // Degrees by which a street's bank may be steeper than the town allows.

// In rising order of what the user should hear of first.
enum class Ground : std::uint8_t { kSound, kSteep, kWet, kMissing };

// The cells of the lattice under some ground. Close to a pole, where meridians crowd, a cell is many columns wide.
class Patch {
 public:
  Patch(const Grid& lattice, Range east, Range north) : lattice_(lattice) {
    if (lattice.planet) {
      constexpr double kMostCrowding = 16;
      const double widest = maths::direction_degrees(std::clamp(0.0, north.low, north.high)).x;
      if (widest * kMostCrowding < 1) stride_ = Index(1 / widest);
    }
    const Vec2 first = index_of({east.low, north.high});
    const Vec2 last = index_of({east.high, north.low});
    window_ = Window{Index(std::floor(first.x)), Index(std::floor(first.y)), Index(last.x - first.x) + 3,
                     Index(last.y - first.y) + 3}
                  .grown({1, 1});
    cells_.resize(window_.samples());
  }

  Raster read(const Surface& surface, const Progress& progress) const {
    if (stride_ == 1) return surface.read(lattice_, window_, progress);
    Raster samples(window_);
    for (Index c = 0; c < window_.width; ++c) {
      const Raster column =
          surface.read(lattice_, {(window_.column + c) * stride_, window_.row, 1, window_.height}, progress);
      for (Index r = 0; r < window_.height; ++r) samples(c, r) = column(0, r);
    }
    return samples;
  }

  // A bilinear cell is steepest at a corner, where two of its edges meet. A second call can only make a cell worse.
  void judge(const Raster& heights, const Raster& inland, double sea, double steepest) {
    const Vec2 limit = maths::direction_degrees(steepest);
    for (Index r = 0; r + 1 < window_.height; ++r) {
      const Vec2 run = cell_size(r);
      for (Index c = 0; c + 1 < window_.width; ++c) {
        const std::array z{heights(c, r), heights(c + 1, r), heights(c, r + 1), heights(c + 1, r + 1)};
        const Vec2 slope{std::max(std::abs(z[1] - z[0]), std::abs(z[3] - z[2])) / run.x,
                         std::max(std::abs(z[2] - z[0]), std::abs(z[3] - z[1])) / run.y};
        Ground& cell = cells_[r * window_.width + c];
        if (std::isnan(z[0] + z[1] + z[2] + z[3])) {
          cell = Ground::kMissing;
        } else if (std::ranges::min(z) < sea || inland(c, r) > 0 || inland(c + 1, r) > 0 || inland(c, r + 1) > 0 ||
                   inland(c + 1, r + 1) > 0) {
          cell = std::max(cell, Ground::kWet);
        } else if (length(slope) * limit.x > limit.y) {
          cell = std::max(cell, Ground::kSteep);
        }
      }
    }
  }

  // The worst within half a cell of the footprint, moved east by `shift`.
  Ground under(const Polygon& footprint, double shift) const {
    Ground worst = Ground::kSound;
    for (std::size_t t = 0; t < footprint.triangles.size(); t += 3) {
      std::array<Vec2, 3> corners;
      for (std::size_t i = 0; i < 3; ++i) {
        corners[i] = index_of(footprint.corners[footprint.triangles[t + i]] + Vec2{shift, 0}) -
                     Vec2{double(window_.column), double(window_.row)};
      }
      const auto [west, east] = std::minmax({corners[0].x, corners[1].x, corners[2].x});
      const auto [north, south] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
      for (auto r = Index(north - 0.5); r <= Index(std::floor(south + 0.5)); ++r) {
        for (auto c = Index(west - 0.5); c <= Index(std::floor(east + 0.5)); ++c) {
          const Ground cell = cells_[r * window_.width + c];
          if (cell > worst && reaches(corners, {double(c) + 0.5, double(r) + 0.5})) worst = cell;
        }
      }
    }
    return worst;
  }

 private:
  // Whether no edge of a triangle parts it from the square two cells wide at `middle`. Rows run south, so it is
  // clockwise.
  static bool reaches(const std::array<Vec2, 3>& corners, Vec2 middle) {
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec2 edge = corners[(i + 1) % 3] - corners[i];
      if (cross(edge, middle - corners[i]) > std::abs(edge.x) + std::abs(edge.y)) return false;
    }
    return true;
  }

  Vec2 index_of(Vec2 ground) const {
    return {lattice_.column_at(ground.x) / double(stride_), lattice_.row_at(ground.y)};
  }

  // Metres.
  Vec2 cell_size(Index r) const {
    if (!lattice_.planet) return lattice_.spacing();
    constexpr double kShortestRun = 0.05;  // Below this, the rounding of heights would pass for a slope.
    const Vec2 upper = lattice_.planet->parallel(lattice_.y(window_.row + r));
    const Vec2 lower = lattice_.planet->parallel(lattice_.y(window_.row + r + 1));
    const double radians = lattice_.spacing().x * double(stride_) * (maths::kPi / 180);
    return {std::max(std::abs(upper.x + lower.x) / 2 * radians, kShortestRun), length(upper - lower)};
  }

  Grid lattice_;
  Index stride_ = 1;
  Window window_;  // Its columns are strides.
  std::vector<Ground> cells_;
};

// The ground beneath the layer of a town's streets, as the built-in field `height` gives it.
std::optional<Surface> ungraded_ground(const Town& town, const Terrain& terrain, const Progress& progress) {
  const std::string field = "height";
  if (!town.paved || std::ranges::count(terrain.recipe().fields, field, &FieldRecipe::name) > 0 ||
      std::ranges::count(terrain.layers(), field, &LayerSummary::name) > 0) {
    return {};
  }
  return terrain.field_under(street_layer_of(town, terrain.recipe()), field, progress);
}

// The whole turns that bring a longitude nearest to another, in degrees.
double turns_toward(double longitude, double other) { return 360 * std::round((other - longitude) / 360); }

}  // namespace

Site::Site(const Town& town, const Terrain& terrain, const Progress& progress)
    : town_(town),
      lattice_(lattice_of(terrain.world().grid, kSpacing)),
      endless_(terrain.world().endless),
      sea_(terrain.world().sea_level),
      heights_(terrain.heights()),
      ungraded_(ungraded_ground(town, terrain, progress)),
      quiet_{.cancel = progress.cancel},
      map_(town.at, lattice_.planet) {
  if (terrain.gives("water")) inland_water_ = terrain.field("water", progress);
  const Window middle{Index(std::clamp(lattice_.column_at(town.at.x), 0.0, double(lattice_.columns - 1))),
                      Index(std::clamp(lattice_.row_at(town.at.y), 0.0, double(lattice_.rows - 1))), 1, 1};
  heights_.read(lattice_, middle, progress);
  if (inland_water_) inland_water_->read(lattice_, middle, progress);
}

bool Site::place(Polygon& footprint) const {
  std::vector<Vec2>& corners = footprint.corners;
  for (Vec2& corner : corners) corner = map_.ground_at(corner);
  if (lattice_.planet) {
    constexpr double kWidest = 10;  // Degrees. Any wider, and a wall would be far from straight in longitude.
    for (Vec2& corner : corners) {
      corner.x += turns_toward(corner.x, corners[0].x);
      if (std::abs(corner.x - corners[0].x) > kWidest) return false;
    }
  } else if (!endless_) {
    const Extent& world = lattice_.extent;
    for (const Vec2 corner : corners) {
      const Vec2 offset = corner - world.origin;
      if (!(offset.x >= 0 && offset.y >= 0 && offset.x <= world.size.x && offset.y <= world.size.y)) return false;
    }
  }
  for (std::size_t t = 0; t < footprint.triangles.size(); t += 3) {
    const auto corner = [&](std::size_t i) { return corners[footprint.triangles[t + i]]; };
    if (!(cross(corner(1) - corner(0), corner(2) - corner(0)) > 0)) return false;
  }
  return true;
}

Refusals Site::settle(std::vector<Building>& buildings) const {
  Refusals refusals;
  for (Building& building : buildings) {
    if (!place(building.footprint)) building.footprint = {};
  }
  refusals.outside = Index(std::erase_if(buildings, [](const Building& b) { return b.footprint.corners.empty(); }));
  if (buildings.empty()) return refusals;

  const double meridian = buildings[0].footprint.corners[0].x;
  const auto shift_of = [&](const Building& building) {
    return lattice_.planet ? turns_toward(building.footprint.corners[0].x, meridian) : 0;
  };
  Range east;
  Range north;
  for (const Building& building : buildings) {
    const double shift = shift_of(building);
    for (const Vec2 corner : building.footprint.corners) {
      east.include({corner.x + shift, corner.x + shift});
      north.include({corner.y, corner.y});
    }
  }
  Patch patch(lattice_, east, north);
  const Raster heights = patch.read(heights_, quiet_);
  const Raster dry(heights.window());
  const double no_sea = -std::numeric_limits<double>::infinity();
  patch.judge(heights, inland_water_ ? patch.read(*inland_water_, quiet_) : dry, sea_.value_or(no_sea),
              town_.steepest + (ungraded_ ? kBank : 0));
  if (ungraded_) patch.judge(patch.read(*ungraded_, quiet_), dry, no_sea, town_.steepest);
  std::erase_if(buildings, [&](const Building& building) {
    const Ground ground = patch.under(building.footprint, shift_of(building));
    refusals.outside += ground == Ground::kMissing ? 1 : 0;
    refusals.wet += ground == Ground::kWet ? 1 : 0;
    refusals.steep += ground == Ground::kSteep ? 1 : 0;
    return ground != Ground::kSound;
  });
  return refusals;
}

}  // namespace esker::city
