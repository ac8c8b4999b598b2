// Garland & Heckbert (1995), "Fast polygonal approximation of terrains and height fields", algorithm III: add the
// sample that is furthest from the surface, restore the Delaunay property, and rescan the triangles that changed.
#include <fmt/format.h>

#include "mesh/scan.h"
#include "mesh/vertex_set.h"

namespace esker {
namespace {

// Edge k of triangle t, from its corner k to the next, is 4 t + k.
using Edge = std::int32_t;
constexpr Edge kBorder = -1;

constexpr Edge edge_of(std::int32_t triangle, int k) { return 4 * triangle + k; }
constexpr int next(int k) { return k == 2 ? 0 : k + 1; }
constexpr int previous(int k) { return k == 0 ? 2 : k - 1; }

// Whether d is strictly inside the circle through a, b and c, whose turn is positive. No term passes 2^58.
bool in_circle(SamplePoint a, SamplePoint b, SamplePoint c, SamplePoint d) {
  const Index ax = a.column - d.column;
  const Index ay = a.row - d.row;
  const Index bx = b.column - d.column;
  const Index by = b.row - d.row;
  const Index cx = c.column - d.column;
  const Index cy = c.row - d.row;
  return (ax * ax + ay * ay) * (bx * cy - by * cx) + (bx * bx + by * by) * (cx * ay - cy * ax) +
             (cx * cx + cy * cy) * (ax * by - ay * bx) >
         0;
}

// Douglas & Peucker (1973) by vertical distance: the inner samples to keep, each before those that it leads to.
std::vector<Index> simplify_profile(const float* heights, Index stride, Index count, double max_error) {
  std::vector<Index> kept;
  std::vector<std::pair<Index, Index>> spans{{0, count - 1}};
  while (!spans.empty()) {
    const auto [first, last] = spans.back();
    spans.pop_back();
    const double start = heights[first * stride];
    const double slope = (heights[last * stride] - start) / double(last - first);
    double most = max_error;
    Index worst = 0;
    for (Index i = first + 1; i < last; ++i) {
      const double error = std::abs(heights[i * stride] - start - slope * double(i - first));
      if (error > most) {
        most = error;
        worst = i;
      }
    }
    if (worst == 0) continue;
    kept.push_back(worst);
    spans.emplace_back(worst, last);
    spans.emplace_back(first, worst);
  }
  return kept;
}

class Refiner {
 public:
  Refiner(ConstView heights, const RefineOptions& options)
      : heights_(heights), options_(options), vertices_(heights.width(), heights.height()), buckets_(kBuckets) {
    const auto east = std::uint16_t(heights.width() - 1);
    const auto south = std::uint16_t(heights.height() - 1);
    const std::array<SamplePoint, 4> corners{{{0, 0}, {east, 0}, {east, south}, {0, south}}};
    for (const SamplePoint corner : corners) vertices_.add(corner);
    triangles_.resize(2);
    set(0, {corners[2], corners[0], corners[1]}, {edge_of(1, 0), kBorder, kBorder});
    set(1, {corners[0], corners[2], corners[3]}, {edge_of(0, 0), kBorder, kBorder});
    if (options.border_error) add_border(*options.border_error, east, south);
  }

  void refine(const Progress& progress) {
    constexpr Index kStepsPerCheck = 1 << 14;
    for (Index step = 0;; ++step) {
      if (step % kStepsPerCheck == 0) progress.check();
      scan_changed();
      const std::int32_t worst = pop_worst();
      if (worst < 0) return;
      if (std::ssize(triangles_) + 2 > kMostTriangles) {
        throw InputError(fmt::format("the mesh needs more than {} triangles, the limit for one file", kMostTriangles),
                         "raise --max-error, or cut it up with --tile");
      }
      insert(worst, triangles_[worst].deviation.worst);
    }
  }

  Triangulation finish() {
    Triangulation result{.points = vertices_.number()};
    result.indices.reserve(3 * triangles_.size());
    for (const Triangle& triangle : triangles_) {
      for (const int k : {0, 2, 1}) result.indices.push_back(vertices_.number_of(triangle.corners[k]));
      result.error = std::max<double>(result.error, triangle.deviation.error);
    }
    if (options_.border_error) result.error = largest_error(heights_, result, options_.rounding, options_.max_error);
    return result;
  }

 private:
  struct alignas(32) Triangle {
    Corners corners;  // Their turn is positive.
    std::array<Edge, 3> twins{};
    Deviation deviation;
  };
  static constexpr float kUnscanned = -1;

  // The queue has eight buckets for each doubling of the error, and takes the newest of the highest. That is cheaper
  // than a heap, stays longer in one part of the raster, and costs next to no triangles.
  static constexpr int kBucketShift = 20;
  static constexpr int kBuckets = 1 << (32 - kBucketShift);
  static int bucket_of(float error) { return int(std::bit_cast<std::uint32_t>(error) >> kBucketShift); }

  bool wanted(Deviation deviation) const {
    return deviation.error > options_.max_error && deviation.worst != kNoSample;
  }

  void scan_changed() {
    for (const std::int32_t t : changed_) {
      Triangle& triangle = triangles_[t];
      unsigned locked = 0;
      if (options_.border_error) {
        for (int k = 0; k < 3; ++k) locked |= unsigned(triangle.twins[k] == kBorder) << k;
      }
      triangle.deviation = scan_(heights_, triangle.corners, locked, options_.rounding, options_.max_error);
    }
    // Apart from the scans, so that a wrong guess at this branch does not hold up the next one.
    for (const std::int32_t t : changed_) {
      const Deviation deviation = triangles_[t].deviation;
      if (!wanted(deviation)) continue;
      const int bucket = bucket_of(deviation.error);
      buckets_[bucket].push_back(t);
      highest_ = std::max(highest_, bucket);
    }
    changed_.clear();
  }

  // Negative if there is none. An entry stays queued when its triangle changes, and is dropped here.
  std::int32_t pop_worst() {
    for (; highest_ >= 0; --highest_) {
      std::vector<std::int32_t>& bucket = buckets_[highest_];
      while (!bucket.empty()) {
        const std::int32_t t = bucket.back();
        bucket.pop_back();
        const Deviation deviation = triangles_[t].deviation;
        if (bucket_of(deviation.error) == highest_ && wanted(deviation)) return t;
      }
    }
    return -1;
  }

  void set(std::int32_t t, const Corners& corners, const std::array<Edge, 3>& twins) {
    Triangle& triangle = triangles_[t];
    triangle.corners = corners;
    triangle.twins = twins;
    if (triangle.deviation.error != kUnscanned) changed_.push_back(t);
    triangle.deviation.error = kUnscanned;
  }

  void link(Edge from, Edge to) {
    if (from != kBorder) triangles_[from >> 2].twins[from & 3] = to;
  }

  // Replaces triangle `t`, and its neighbour if `point` is on their edge, with a fan round `point`.
  void insert(std::int32_t t, SamplePoint point) {
    struct Rim {
      SamplePoint from;
      SamplePoint to;
      Edge twin;
    };
    std::array<Rim, 4> rim{};
    std::array<std::int32_t, 4> slots{t};
    int count = 0;
    int reused = 1;
    const auto add_rim = [&](const Triangle& owner, int k) {
      rim[count++] = {owner.corners[k], owner.corners[next(k)], owner.twins[k]};
    };
    const Triangle old = triangles_[t];
    int split = 0;
    while (split < 3 && turn(old.corners[split], old.corners[next(split)], point) != 0) ++split;
    if (split == 3) {
      for (int k = 0; k < 3; ++k) add_rim(old, k);
    } else {
      add_rim(old, next(split));
      add_rim(old, previous(split));
      if (const Edge twin = old.twins[split]; twin != kBorder) {
        add_rim(triangles_[twin >> 2], next(twin & 3));
        add_rim(triangles_[twin >> 2], previous(twin & 3));
        slots[reused++] = twin >> 2;
      }
    }
    for (int i = reused; i < count; ++i) {
      slots[i] = std::int32_t(triangles_.size());
      triangles_.emplace_back();
    }
    const bool closed = count > 2;
    for (int i = 0; i < count; ++i) {
      const Edge after = i + 1 < count ? edge_of(slots[i + 1], 2) : closed ? edge_of(slots[0], 2) : kBorder;
      const Edge before = i > 0 ? edge_of(slots[i - 1], 1) : closed ? edge_of(slots[count - 1], 1) : kBorder;
      set(slots[i], {rim[i].from, rim[i].to, point}, {rim[i].twin, after, before});
      link(rim[i].twin, edge_of(slots[i], 0));
      unchecked_.push_back(slots[i]);
    }
    vertices_.add(point);
    flip_unchecked();
  }

  // Lawson's flips. Each unchecked triangle has the new point as its last corner, so only its edge 0 can be illegal.
  void flip_unchecked() {
    while (!unchecked_.empty()) {
      const std::int32_t t = unchecked_.back();
      const Triangle& near = triangles_[t];
      const Edge twin = near.twins[0];
      const auto [a, b, point] = near.corners;
      if (twin == kBorder || !in_circle(a, b, point, triangles_[twin >> 2].corners[previous(twin & 3)])) {
        unchecked_.pop_back();
        continue;
      }
      const std::int32_t u = twin >> 2;
      const Triangle& far = triangles_[u];
      const SamplePoint d = far.corners[previous(twin & 3)];
      const Edge beyond_ad = far.twins[next(twin & 3)];
      const Edge beyond_db = far.twins[previous(twin & 3)];
      const Edge beyond_b = near.twins[1];
      set(t, {a, d, point}, {beyond_ad, edge_of(u, 2), near.twins[2]});
      set(u, {d, b, point}, {beyond_db, beyond_b, edge_of(t, 1)});
      link(beyond_ad, edge_of(t, 0));
      link(beyond_db, edge_of(u, 0));
      link(beyond_b, edge_of(u, 1));
      unchecked_.push_back(u);
    }
  }

  // Walks from triangle `t` to one that holds `point`. In a Delaunay triangulation this cannot go round in circles.
  std::int32_t locate(std::int32_t t, SamplePoint point) const {
    for (int k = 0; k < 3;) {
      const Triangle& triangle = triangles_[t];
      if (turn(triangle.corners[k], triangle.corners[next(k)], point) < 0) {
        t = triangle.twins[k] >> 2;
        k = 0;
      } else {
        ++k;
      }
    }
    return t;
  }

  void add_border(double max_error, std::uint16_t east, std::uint16_t south) {
    std::int32_t t = 0;
    const auto add = [&](SamplePoint point) {
      t = locate(t, point);
      insert(t, point);
    };
    for (const std::uint16_t row : {std::uint16_t(0), south}) {
      for (const Index column : simplify_profile(heights_.row(row), 1, heights_.width(), max_error)) {
        add({std::uint16_t(column), row});
      }
    }
    for (const std::uint16_t column : {std::uint16_t(0), east}) {
      for (const Index row : simplify_profile(&heights_(column, 0), heights_.stride, heights_.height(), max_error)) {
        add({column, std::uint16_t(row)});
      }
    }
  }

  ConstView heights_;
  RefineOptions options_;
  ScanTriangle scan_ = triangle_scanner();
  VertexSet vertices_;
  std::vector<Triangle> triangles_;
  std::vector<std::int32_t> changed_;
  std::vector<std::int32_t> unchecked_;
  std::vector<std::vector<std::int32_t>> buckets_;
  int highest_ = -1;  // No higher bucket has an entry.
};

}  // namespace

Triangulation refined_triangulation(ConstView heights, const RefineOptions& options, const Progress& progress) {
  check_mesh_sides(heights);
  Refiner refiner(heights, options);
  refiner.refine(progress);
  return refiner.finish();
}

}  // namespace esker
