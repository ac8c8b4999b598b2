#include "render/perspective/height_field.h"

#include "core/parallel.h"

namespace esker::perspective {
namespace {

// The highest of each `reach` x `reach` samples, starting at every second one.
Raster highest_of(const Raster& fine, Index reach) {
  const Index shared = reach - 2;
  Raster coarse(ceil_div(fine.width() - shared, 2), ceil_div(fine.height() - shared, 2));
  parallel_for(coarse.height(), [&](Index row) {
    for (Index column = 0; column < coarse.width(); ++column) {
      float highest = fine(2 * column, 2 * row);
      for (Index r = 2 * row; r < std::min(2 * row + reach, fine.height()); ++r) {
        for (Index c = 2 * column; c < std::min(2 * column + reach, fine.width()); ++c) {
          highest = std::max(highest, fine(c, r));
        }
      }
      coarse(column, row) = highest;
    }
  });
  return coarse;
}

// A ray's progress along one axis. It is mirrored to run forwards, and its cell is a whole number that never goes
// back, so no rounding can make a walk endless.
class Walk {
 public:
  // `padded` is a power of two, and no less than `cells`.
  Walk(double origin, double direction, Index cells, Index padded)
      : mirror_(direction < 0 ? padded - 1 : 0),
        origin_(direction < 0 ? double(padded) - origin : origin),
        speed_(std::max(std::abs(direction), 1e-30)),
        pace_(1 / speed_),
        cell_(direction < 0 ? padded - cells : 0),
        end_(cell_ + cells) {}

  Index cell() const { return cell_ ^ mirror_; }
  bool done() const { return cell_ >= end_; }
  // Distances along the ray.
  double enters() const { return distance_to(cell_); }
  double ends() const { return distance_to(end_); }
  double leaves(int level) const { return distance_to(next(level)); }

  // Moves on, within the present square of this level.
  void catch_up(double distance, int level) {
    cell_ = std::clamp(Index(origin_ + speed_ * distance), cell_, std::min(next(level), end_) - 1);
  }
  // Moves to the next square of this level, and says whether that begins one of the level above.
  bool cross(int level) {
    cell_ = next(level);
    return ((cell_ >> level) & 1) == 0;
  }

 private:
  Index next(int level) const { return ((cell_ >> level) + 1) << level; }
  double distance_to(Index line) const { return (double(line) - origin_) * pace_; }

  Index mirror_;
  double origin_;
  double speed_;
  double pace_;
  Index cell_;
  Index end_;
};

}  // namespace

HeightField::HeightField(Raster heights) : heights_(std::move(heights)) {
  ceilings_.push_back(highest_of(heights_, 3));
  while (ceilings_.back().samples().size() > 1) ceilings_.push_back(highest_of(ceilings_.back(), 2));
}

double HeightField::height_at(Vec2 at) const { return cell_at(at).blend(heights_); }

Vec2 HeightField::gradient_at(Vec2 at) const {
  // A difference of two neighbours is the slope midway between them, so each component has its own lattice.
  const Cell across({at.x - 0.5, at.y}, heights_.width() - 1, heights_.height());
  const Cell down({at.x, at.y - 0.5}, heights_.width(), heights_.height() - 1);
  return {across.blend([&](Index c, Index r) { return heights_(c + 1, r) - heights_(c, r); }),
          down.blend([&](Index c, Index r) { return heights_(c, r + 1) - heights_(c, r); })};
}

inline float HeightField::ceiling(int level, Index column, Index row) const {
  if (level > 0) return ceilings_[level - 1](column >> level, row >> level);
  return std::max(std::max(heights_(column, row), heights_(column + 1, row)),
                  std::max(heights_(column, row + 1), heights_(column + 1, row + 1)));
}

std::optional<double> HeightField::hit_patch(const Ray& ray, Index column, Index row, double enter,
                                             double leave) const {
  const double corner = heights_(column, row);
  const double east = heights_(column + 1, row) - corner;
  const double south = heights_(column, row + 1) - corner;
  const double twist = heights_(column + 1, row + 1) - corner - east - south;
  const Vec3 from = ray.at(enter) - Vec3{double(column), double(row), corner};
  const Vec3 along = ray.direction;

  // The ray's clearance is a s^2 + b s + c, at s past `enter`.
  const double a = -twist * along.x * along.y;
  const double b = along.z - east * along.x - south * along.y - twist * (from.x * along.y + from.y * along.x);
  const double c = from.z - east * from.x - south * from.y - twist * from.x * from.y;
  if (c <= 0) return enter;
  const double discriminant = b * b - 4 * a * c;
  if (discriminant < 0) return std::nullopt;
  const double divisor = std::sqrt(discriminant) - b;
  if (divisor <= 0 || 2 * c > (leave - enter + 1e-6) * divisor) return std::nullopt;
  return enter + 2 * c / divisor;
}

double HeightField::exit(const Ray& ray) const {
  const auto along = [](double origin, double direction, Index samples) {
    return (direction < 0 ? origin : double(samples - 1) - origin) / std::max(std::abs(direction), 1e-30);
  };
  return std::min(along(ray.origin.x, ray.direction.x, heights_.width()),
                  along(ray.origin.y, ray.direction.y, heights_.height()));
}

// Maximum mipmaps: the ray strides over each square whose ceiling it clears, and looks closer at the others.
std::optional<double> HeightField::hit(const Ray& ray, double farthest, double nearest) const {
  const int top = int(ceilings_.size());
  Walk x(ray.origin.x, ray.direction.x, heights_.width() - 1, Index(1) << top);
  Walk y(ray.origin.y, ray.direction.y, heights_.height() - 1, Index(1) << top);
  double distance = std::max({nearest, x.enters(), y.enters()});
  farthest = std::min({farthest, x.ends(), y.ends()});
  const double rise = ray.direction.z;
  const double run = 1 / rise;

  for (int level = top; distance <= farthest;) {
    const double leave_x = x.leaves(level);
    const double leave_y = y.leaves(level);
    const double leave = std::min({leave_x, leave_y, farthest});
    const double roof = ceiling(level, x.cell(), y.cell()) - ray.origin.z;
    if (rise * (rise < 0 ? leave : distance) <= roof) {
      if (level > 0) {
        if (rise < 0) distance = std::max(distance, roof * run);
        x.catch_up(distance, level);
        y.catch_up(distance, level);
        --level;
        continue;
      }
      if (const auto found = hit_patch(ray, x.cell(), y.cell(), distance, leave)) return found;
    }
    if (leave >= farthest) break;
    distance = leave;
    bool wider = false;
    if (leave_x < leave_y) {
      y.catch_up(distance, level);
      wider = x.cross(level);
    } else {
      x.catch_up(distance, level);
      wider = y.cross(level);
    }
    if (x.done() || y.done()) break;
    level += int(wider);
  }
  return std::nullopt;
}

}  // namespace esker::perspective
