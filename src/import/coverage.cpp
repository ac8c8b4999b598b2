#include "import/coverage.h"

#include "core/maths.h"
#include "ops/heightmap/tiles.h"

namespace esker::planet {
namespace {

constexpr Index kMostSquares = 512;  // Along a side.
constexpr float kFar = 1e18F;

}  // namespace

Coverage::Coverage(std::shared_ptr<const HeightmapReader> unfilled, std::shared_ptr<const ops::SeaKeeper> sea,
                   const Pyramid::Shape& shape, Vec2 cell)
    : file_(std::move(unfilled)),
      shape_(shape),
      cell_(cell),
      square_(ceil_div(std::max(shape.columns, shape.rows), kMostSquares)),
      valid_(shape, [this](View part) {
        file_->read(part);
        for (Index r = 0; r < part.height(); ++r) {
          for (float& sample : std::span(part.row(r), part.width())) sample = float(std::isfinite(sample));
        }
      }) {
  if (sea) sea_.emplace(shape, [sea = std::move(sea)](View part) { sea->mark(part); });
}

std::vector<Coverage::Shares> Coverage::at(std::span<const Vec2> places, Vec2 spacing, double feather) const {
  std::vector<Shares> shares(places.size());
  const double half_square = double(square_) / 2;
  const std::vector<float> valid =
      valid_.at(places, {std::max(spacing.x, half_square), std::max(spacing.y, half_square)});
  std::vector<std::size_t> numbers;
  std::vector<Vec2> in_voids;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (valid[i] > 0.5F) continue;
    numbers.push_back(i);
    in_voids.push_back(places[i]);
  }
  if (in_voids.empty()) return shares;
  {
    const std::scoped_lock lock(mutex_);
    if (distances_.samples().empty()) distances_ = distances();
  }
  const std::vector<float> sea = sea_ ? sea_->at(in_voids, spacing) : std::vector<float>(in_voids.size());
  const double diagonal = length(cell_) * double(square_);  // A distance may be out by twice this.
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    const double away = (distance_at(in_voids[k]) - 2 * diagonal) / std::max(feather, diagonal);
    shares[numbers[k]] = {float(maths::smoothstep(1 - away)), maths::smoothstep((sea[k] - 0.05F) / 0.9F)};
  }
  return shares;
}

// 0 where a square has a valid sample, and kFar elsewhere.
Raster Coverage::occupied_squares() const {
  Raster squares(ceil_div(shape_.columns, square_), ceil_div(shape_.rows, square_), kFar);
  const Window whole{0, 0, shape_.columns, shape_.rows};
  ops::for_each_tile(whole, 1024, whole, [&](const Window& tile) {
    Raster samples(tile);
    file_->read(samples.view());
    for (Index r = 0; r < tile.height; ++r) {
      for (Index c = 0; c < tile.width; ++c) {
        if (std::isfinite(samples(c, r))) squares((tile.column + c) / square_, (tile.row + r) / square_) = 0;
      }
    }
  });
  return squares;
}

// The exact distance transform: along each row, and then the best of the rows.
Raster Coverage::distances() const {
  Raster along = occupied_squares();
  const Index width = along.width();
  const Vec2 step = cell_ * double(square_);
  for (Index r = 0; r < along.height(); ++r) {
    for (Index i = 1; i < (shape_.wraps ? 2 : 1) * width; ++i) {
      const auto carry = [&](Index from, Index to) {
        along(to, r) = std::min(along(to, r), along(from, r) + float(step.x));
      };
      carry((i - 1) % width, i % width);
      carry(width - 1 - (i - 1) % width, width - 1 - i % width);
    }
  }
  Raster nearest(along.window());
  for (Index r = 0; r < along.height(); ++r) {
    for (Index c = 0; c < width; ++c) {
      double least = maths::square(double(along(c, r)));
      for (Index rows = 1; rows < along.height() && maths::square(double(rows) * step.y) < least; ++rows) {
        for (const Index other : {r - rows, r + rows}) {
          if (other < 0 || other >= along.height()) continue;
          least = std::min(least, maths::square(double(along(c, other))) + maths::square(double(rows) * step.y));
        }
      }
      nearest(c, r) = float(std::sqrt(least));
    }
  }
  return nearest;
}

double Coverage::distance_at(Vec2 place) const {
  const Vec2 at = (place + Vec2{0.5, 0.5}) * (1 / double(square_)) - Vec2{0.5, 0.5};
  const Vec2 first{std::floor(at.x), std::floor(at.y)};
  const auto sample = [&](Index c, Index r) -> double {
    c += Index(first.x);
    return distances_(shape_.wraps ? floor_mod(c, distances_.width()) : std::clamp<Index>(c, 0, distances_.width() - 1),
                      std::clamp<Index>(Index(first.y) + r, 0, distances_.height() - 1));
  };
  const auto in_row = [&](Index r) { return sample(0, r) + (sample(1, r) - sample(0, r)) * (at.x - first.x); };
  return in_row(0) + (in_row(1) - in_row(0)) * (at.y - first.y);
}

}  // namespace esker::planet
