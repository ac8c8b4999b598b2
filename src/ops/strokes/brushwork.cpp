#include "ops/strokes/brushwork.h"

#include <fmt/format.h>

#include <numeric>

#include "core/maths.h"

namespace esker::strokes {
namespace {

using shapes::Box;
using shapes::Patch;

constexpr double kNarrowest = 2;  // Cells of radius.
constexpr double kSlack = 1.001;  // So that rounding culls no sample that has weight.
constexpr double kMostLaps = 8;
constexpr Index kFewSamples = 64;  // To measure them all is quicker than to find those near a segment.

// Under the brush (1 - t^2)^2, along a straight stroke.
double volume_of(double radius, double length) { return radius * (length * 16 / 15 + radius * maths::kPi / 3); }

// On a wrapped world it is the window's place before it is wrapped.
Box box_of(const Grid& grid, const Window& window) {
  if (!grid.planet) {
    const auto at = [&](Index column, Index row) {
      return shapes::in_space(grid.extent.origin +
                              Vec2{grid.spacing().x * double(column), grid.spacing().y * double(grid.rows - 1 - row)});
    };
    return {at(window.column - 1, window.end_row()), at(window.end_column(), window.row - 1)};
  }
  std::vector<Vec2> meridians(window.width);
  std::vector<Vec2> parallels(window.height);
  for (Index c = 0; c < window.width; ++c) meridians[c] = maths::direction_degrees(grid.x(window.column + c));
  for (Index r = 0; r < window.height; ++r) parallels[r] = grid.planet->parallel(grid.latitude(window.row + r));
  return Patch{.meridians = meridians, .parallels = parallels}.box();
}

// The samples of a flat patch that lie in a box.
Window part_in(const Patch& patch, const Box& box) {
  const std::span x = std::span(patch.x).first(patch.out.width());
  const std::span y = std::span(patch.y).first(patch.out.height());
  const Index west = std::ranges::lower_bound(x, box.low.x) - x.begin();
  const Index north = std::ranges::lower_bound(y, box.high.y, std::greater()) - y.begin();
  return {west, north, std::ranges::upper_bound(x, box.high.x) - x.begin() - west,
          std::ranges::upper_bound(y, box.low.y, std::greater()) - y.begin() - north};
}

// Lowers each of `squares` to the square of its sample's distance from a segment.
template <class Point>
void approach(const Window& part, auto position, Point from, Point to, Patch::Array<double>& squares) {
  const Point run = to - from;
  const double inverse = dot(run, run) > 1e-30 ? 1 / dot(run, run) : 0;
  for (Index r = part.row; r < part.end_row(); ++r) {
    double* row = &squares[r * Patch::kSide];
    for (Index c = part.column; c < part.end_column(); ++c) {
      const Point away = position(c, r) - from;
      const double along = dot(away, run) * inverse;
      const double past_start = along > 0 ? along : 0;
      const Point aside = away - run * (past_start < 1 ? past_start : 1);
      const double square = dot(aside, aside);
      row[c] = square < row[c] ? square : row[c];
    }
  }
}

}  // namespace

Brushwork::Brushwork(std::span<const Stroke> strokes, const Setting& setting) : datum_(setting.planet) {
  if (setting.wrap) period_ = setting.extent;
  for (const Stroke& stroke : strokes) add(stroke, setting);
  std::vector<std::size_t> order(runs_.size());
  std::iota(order.begin(), order.end(), 0);
  tree_.reserve(2 * runs_.size());
  if (!order.empty()) grow(order);
}

void Brushwork::add(const Stroke& stroke, const Setting& setting) {
  constexpr std::size_t kSegmentsInRun = 6;
  const std::size_t first = points_.size();
  Vec2 home;
  if (period_) {
    const auto [origin, size] = *period_;
    const Vec2 from = stroke.places.front() - origin;
    home = {std::floor(from.x / size.x) * size.x, std::floor(from.y / size.y) * size.y};
  }
  if (setting.planet && stroke.radius > datum_.radius()) {
    stroke.fail(fmt::format("has a radius of {} m, which is more than the planet's", stroke.radius),
                "use a smaller brush");
  }
  for (const Vec2 place : stroke.places) {
    if (setting.planet && (std::abs(place.x) > 360 || std::abs(place.y) > 90)) {
      stroke.fail(fmt::format("has the point [{}, {}], which is no place on a planet", place.x, place.y),
                  "on a planet, x and y are longitude and latitude in degrees");
    }
    const Vec3 point = datum_.point(place - home);
    if (setting.planet && points_.size() > first) add_leg_on_planet(point, stroke);
    points_.push_back(point);
    if (std::ssize(points_) > kMostPoints) {
      stroke.fail(fmt::format("takes the layer past {} points, which is the limit", kMostPoints),
                  "put it and those after it in another layer");
    }
  }

  const std::size_t last = points_.size() - 1;
  Brush brush{stroke.radius, stroke.amount, 0};
  Box whole = Box::empty();
  for (std::size_t start = first; start == first || start < last; start += kSegmentsInRun) {
    Run run{brushes_.size(), start, std::min(start + kSegmentsInRun, last), Box::at(points_[start])};
    for (std::size_t i = start + 1; i <= run.last; ++i) {
      run.box = run.box.with(Box::at(points_[i]));
      brush.length += length(points_[i] - points_[i - 1]);
    }
    run.box = run.box.grown(kSlack * stroke.radius);
    whole = whole.with(run.box);
    runs_.push_back(run);
  }
  if (period_ && (whole.size().x > kMostLaps * period_->size.x || whole.size().y > kMostLaps * period_->size.y)) {
    stroke.fail(fmt::format("would wrap round the world more than {} times", kMostLaps), "make it smaller");
  }
  brushes_.push_back(brush);
}

// The points between the last one and `to`, along a great circle.
void Brushwork::add_leg_on_planet(Vec3 to, const Stroke& stroke) {
  const Vec3 from = points_.back();
  const double longest = datum_.longest_segment(stroke.radius);
  if (length(to - from) <= longest) return;
  if (length(from + to) < 1e-6 * datum_.radius()) {
    stroke.fail("goes from one side of the planet to the other", "add a point between, to say which way to go");
  }
  const shapes::GreatArc arc(from, to);
  const auto steps = Index(std::ceil(arc.angle * datum_.radius() / longest));
  for (Index i = 1; i < steps; ++i) {
    points_.push_back(datum_.on_surface(arc.at({arc.angle * double(i) / double(steps), 0})));
  }
}

void Brushwork::grow(std::span<std::size_t> runs) {
  const std::size_t own = tree_.size();
  Box box = Box::empty();
  for (const std::size_t run : runs) box = box.with(runs_[run].box);
  tree_.push_back({box, 0, runs.front()});
  if (runs.size() > 1) {
    const Vec3 size = box.size();
    const auto axis = size.z > std::max(size.x, size.y) ? &Vec3::z : size.y > size.x ? &Vec3::y : &Vec3::x;
    const std::size_t half = runs.size() / 2;
    std::ranges::nth_element(runs, runs.begin() + Index(half), {},
                             [&](std::size_t run) { return runs_[run].box.low.*axis + runs_[run].box.high.*axis; });
    grow(runs.first(half));
    grow(runs.subspan(half));
  }
  tree_[own].next = tree_.size();
}

void Brushwork::find(const Box& box, const Grid& grid, std::vector<Hit>& hits) const {
  hits.clear();
  if (tree_.empty()) return;
  const Box sought = box.grown(kSlack * kNarrowest * grid.ground_spacing());
  const auto search = [&](Vec2 shift) {
    const Box moved{sought.low - shapes::in_space(shift), sought.high - shapes::in_space(shift)};
    for (std::size_t i = 0; i < tree_.size();) {
      const Branch& branch = tree_[i];
      const bool meets = branch.box.meets(moved);
      if (meets && branch.next == i + 1) hits.push_back({branch.run, shift});
      i = meets ? i + 1 : branch.next;
    }
  };
  if (period_) {
    const auto laps = [](double low, double high, double period) {
      return std::pair{Index(std::ceil(low / period)), Index(std::floor(high / period))};
    };
    const Box all = bounds();
    const auto [west, east] = laps(sought.low.x - all.high.x, sought.high.x - all.low.x, period_->size.x);
    const auto [south, north] = laps(sought.low.y - all.high.y, sought.high.y - all.low.y, period_->size.y);
    for (Index j = south; j <= north; ++j) {
      for (Index i = west; i <= east; ++i) search({double(i) * period_->size.x, double(j) * period_->size.y});
    }
  } else {
    search({});
  }
  std::ranges::sort(hits, {}, &Hit::run);
}

// The weight follows the distance from the nearest segment, so a stroke never piles up on itself.
Window Brushwork::weigh(const Patch& patch, std::span<const Hit> hits, double radius,
                        Patch::Array<double>& weights) const {
  const Window all{0, 0, patch.out.width(), patch.out.height()};
  const Box own = patch.box();
  const auto each_segment = [&](auto visit) {
    for (const auto& [index, shift] : hits) {
      const Run& run = runs_[index];
      for (std::size_t i = run.first; i == run.first || i < run.last; ++i) {
        const Vec3 from = points_[i] + shapes::in_space(shift);
        const Vec3 to = points_[std::min(i + 1, run.last)] + shapes::in_space(shift);
        const Box box = Box::at(from).with(Box::at(to)).grown(kSlack * radius);
        if (box.meets(own)) visit(from, to, box);
      }
    }
  };
  std::optional<Box> whole;
  each_segment([&](Vec3, Vec3, const Box& box) { whole = whole ? whole->with(box) : box; });
  if (!whole) return {};
  const Window touched = patch.on_planet() ? all : part_in(patch, *whole);
  if (touched.empty()) return {};
  const Mark mark{.weights = &weights, .part = touched};
  const double rim = radius * radius;
  mark.each([&](Index i, double) { weights[i] = rim; });
  each_segment([&](Vec3 from, Vec3 to, const Box& box) {
    if (patch.on_planet()) {
      const auto position = [meridians = patch.meridians, parallels = patch.parallels](Index c, Index r) {
        return Vec3{meridians[c].x * parallels[r].x, meridians[c].y * parallels[r].x, parallels[r].y};
      };
      approach(all, position, from, to, weights);
    } else {
      approach(
          touched.samples() <= kFewSamples ? touched : part_in(patch, box),
          [&](Index c, Index r) {
            return Vec2{patch.x[c], patch.y[r]};
          },
          from.ground(), to.ground(), weights);
    }
  });
  mark.each([&, inverse = 1 / rim](Index i, double square) { weights[i] = maths::square((rim - square) * inverse); });
  return touched;
}

void Brushwork::paint(const Block& block, float bare, const std::function<void()>& start,
                      const std::function<void(const Mark&)>& mark, const shapes::PatchVisitor& finish) const {
  std::vector<Hit> hits;
  if (!block.grid.planet) {
    find(box_of(block.grid, block.out.window), block.grid, hits);
    if (hits.empty()) return fill(block.out, bare);
  }
  Patch::Array<double> weights{};
  shapes::for_each_patch(block, [&](const Patch& patch) {
    find(patch.box(), block.grid, hits);
    if (hits.empty()) return fill(patch.out, bare);
    start();
    for (auto first = hits.begin(), end = first; first != hits.end(); first = end) {
      const std::size_t stroke = runs_[first->run].stroke;
      end = std::find_if(first, hits.end(), [&](const Hit& hit) { return runs_[hit.run].stroke != stroke; });
      const Brush& brush = brushes_[stroke];
      const double radius = std::max(brush.radius, kNarrowest * block.grid.ground_spacing());
      mark({stroke, brush.amount, volume_of(brush.radius, brush.length) / volume_of(radius, brush.length), &weights,
            patch.out.window, weigh(patch, {first, end}, datum_.chord(radius), weights)});
    }
    finish(patch);
  });
}

std::vector<std::size_t> Brushwork::touching(const Grid& grid, const Window& window) const {
  std::vector<Hit> hits;
  find(box_of(grid, window), grid, hits);
  std::vector<std::size_t> strokes;
  for (const Hit& hit : hits) {
    if (strokes.empty() || strokes.back() != runs_[hit.run].stroke) strokes.push_back(runs_[hit.run].stroke);
  }
  return strokes;
}

}  // namespace esker::strokes
