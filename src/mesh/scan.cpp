#include "mesh/scan.h"

#include "core/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace esker::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Not negative on the triangle's side of an edge. x and y count from the first corner.
struct EdgeFunction {
  std::int32_t per_column;
  std::int32_t per_row;
  std::int32_t constant;

  std::int32_t at(std::int32_t x, std::int32_t y) const { return per_column * x + per_row * y + constant; }
};

struct Facet {
  SamplePoint origin;
  std::array<EdgeFunction, 3> edges;
  std::int32_t left, right, top, bottom;  // From `origin`, inclusive.
  float height, per_column, per_row;      // The plane.
};

// Each lane's largest deviation, and the key of the first sample to have it. Keys rise in the order of visiting, so
// ties fall the same way for any number of lanes.
template <class D>
struct Worst {
  using Integers = hn::RebindToSigned<D>;
  hn::Vec<D> deviation;
  hn::Vec<Integers> key;

  // Lanes where `inside` is negative are left out.
  HWY_INLINE void visit(hn::Vec<D> difference, hn::Vec<Integers> inside, hn::Vec<Integers> keys) {
    const auto size = hn::AndNot(hn::BitCast(D(), hn::BroadcastSignBit(inside)), hn::Abs(difference));
    key = hn::IfThenElse(hn::RebindMask(Integers(), size > deviation), keys, key);
    deviation = hn::Max(deviation, size);
  }

  HWY_INLINE std::pair<float, std::int32_t> result() const {
    const auto most = hn::MaxOfLanes(D(), deviation);
    const auto never = hn::Set(Integers(), std::numeric_limits<std::int32_t>::max());
    const auto keys = hn::IfThenElse(hn::RebindMask(Integers(), deviation == most), key, never);
    return {hn::GetLane(most), hn::GetLane(hn::MinOfLanes(Integers(), keys))};
  }
};

// Runs down the bounding box in strips one vector wide: the cheapest way through a small triangle.
template <class D>
HWY_INLINE Deviation scan_strips(D d, const ConstView& heights, const Facet& facet) {
  const hn::RebindToSigned<D> di;
  const auto lanes = std::int32_t(hn::Lanes(d));
  const auto last_start = std::int32_t(heights.width() - lanes - facet.origin.column);
  const auto& [a, b, c] = facet.edges;
  Worst<D> worst{hn::Zero(d), hn::Zero(di)};
  for (std::int32_t start = facet.left; start <= facet.right; start += lanes) {
    const std::int32_t x = std::min(start, last_start);
    const auto xs = hn::Iota(di, 0) + hn::Set(di, x);
    auto in_a = xs * hn::Set(di, a.per_column) + hn::Set(di, a.at(0, facet.top));
    auto in_b = xs * hn::Set(di, b.per_column) + hn::Set(di, b.at(0, facet.top));
    auto in_c = xs * hn::Set(di, c.per_column) + hn::Set(di, c.at(0, facet.top));
    auto keys = hn::ShiftLeft<16>(xs + hn::Set(di, facet.origin.column)) + hn::Set(di, facet.origin.row + facet.top);
    const auto across = hn::ConvertTo(d, xs) * hn::Set(d, facet.per_column);
    auto ys = hn::Set(d, float(facet.top));
    for (std::int32_t y = facet.top; y <= facet.bottom; ++y) {
      const auto samples = hn::LoadU(d, &heights(facet.origin.column + x, facet.origin.row + y));
      const auto plane = across + ys * hn::Set(d, facet.per_row);
      worst.visit(samples - hn::Set(d, facet.height) - plane, hn::Or(hn::Or(in_a, in_b), in_c), keys);
      in_a = in_a + hn::Set(di, a.per_row);
      in_b = in_b + hn::Set(di, b.per_row);
      in_c = in_c + hn::Set(di, c.per_row);
      keys = keys + hn::Set(di, 1);
      ys = ys + hn::Set(d, 1);
    }
  }
  const auto [deviation, key] = worst.result();
  return {deviation, {std::uint16_t(key >> 16), std::uint16_t(key)}};
}

// Runs along each row's span only.
template <class D>
HWY_INLINE Deviation scan_spans(D d, const ConstView& heights, const Facet& facet) {
  const hn::RebindToSigned<D> di;
  const auto lanes = std::int32_t(hn::Lanes(d));
  const auto last_start = std::int32_t(heights.width() - lanes - facet.origin.column);
  // Quotients of these integers are whole or at least 2^-14 from it, so the nudge makes truncating them exact.
  constexpr double kNudge = 0x1p-16;
  std::array<double, 3> inverse{};
  for (int k = 0; k < 3; ++k) inverse[k] = 1.0 / std::max(std::abs(facet.edges[k].per_column), 1);
  Worst<D> worst{hn::Zero(d), hn::Zero(di)};
  for (std::int32_t y = facet.top; y <= facet.bottom; ++y) {
    std::int32_t first = facet.left;
    std::int32_t last = facet.right;
    for (int k = 0; k < 3; ++k) {
      const EdgeFunction& edge = facet.edges[k];
      if (edge.per_column > 0) {
        first = std::max(first, facet.right - std::int32_t(edge.at(facet.right, y) * inverse[k] + kNudge + 1) + 1);
      } else if (edge.per_column < 0) {
        last = std::min(last, facet.left + std::int32_t(edge.at(facet.left, y) * inverse[k] + kNudge + 1) - 1);
      } else if (edge.at(0, y) < 0) {
        last = facet.left - 1;
      }
    }
    const float* row = &heights(facet.origin.column, facet.origin.row + y);
    const auto down = hn::Set(d, float(y) * facet.per_row);
    const auto row_key = hn::Set(di, ((facet.origin.row + y) << 16) + facet.origin.column);
    for (std::int32_t start = first; start <= last; start += lanes) {
      const std::int32_t x = std::min(start, last_start);
      const auto xs = hn::Iota(di, 0) + hn::Set(di, x);
      const auto plane = hn::ConvertTo(d, xs) * hn::Set(d, facet.per_column) + down;
      worst.visit(hn::LoadU(d, row + x) - hn::Set(d, facet.height) - plane,
                  hn::Or(xs - hn::Set(di, first), hn::Set(di, last) - xs), row_key + xs);
    }
  }
  const auto [deviation, key] = worst.result();
  return {deviation, {std::uint16_t(key), std::uint16_t(key >> 16)}};
}

template <class D>
HWY_INLINE Deviation scan_facet(D d, const ConstView& heights, const Facet& facet) {
  constexpr std::int32_t kWidestForStrips = 32;
  return facet.right - facet.left < kWidestForStrips ? scan_strips(d, heights, facet) : scan_spans(d, heights, facet);
}

// Exact for whole-metre heights, where many samples lie just on a whole-metre bound. `b` and `c` are the heights of the
// second and third corners above the first.
HWY_NOINLINE double precise_deviation(const ConstView& heights, const Facet& facet, const Corners& corners, double b,
                                      double c) {
  const double area = turn(corners[0], corners[1], corners[2]);
  double most = 0;
  for (std::int32_t y = facet.top; y <= facet.bottom; ++y) {
    for (std::int32_t x = facet.left; x <= facet.right; ++x) {
      if ((facet.edges[0].at(x, y) | facet.edges[1].at(x, y) | facet.edges[2].at(x, y)) < 0) continue;
      const SamplePoint point{std::uint16_t(facet.origin.column + x), std::uint16_t(facet.origin.row + y)};
      const double plane = b * turn(corners[2], corners[0], point) + c * turn(corners[0], corners[1], point);
      most = std::max(most, std::abs((double(heights(point.column, point.row)) - facet.height) * area - plane));
    }
  }
  return most / area;
}

// Rounds up, unless the excess is a double's own noise.
float float_above(double value) {
  const auto nearest = float(value);
  return nearest >= value * (1 - 0x1p-36) ? nearest : std::nextafter(nearest, std::numeric_limits<float>::infinity());
}

Deviation scan_kernel(const ConstView& heights, const Corners& corners, unsigned skipped_edges,
                      const Rounding& rounding, double bound) {
  const auto [a, b, c] = corners;
  const std::int32_t bx = b.column - a.column;
  const std::int32_t by = b.row - a.row;
  const std::int32_t cx = c.column - a.column;
  const std::int32_t cy = c.row - a.row;
  const std::int32_t area = bx * cy - by * cx;
  const float height = heights(a.column, a.row);
  const double bz = double(heights(b.column, b.row)) - height;
  const double cz = double(heights(c.column, c.row)) - height;
  const double per_column = (bz * cy - cz * by) / area;
  const double per_row = (cz * bx - bz * cx) / area;
  // Moving a vertex sideways changes the height by the slope times as much.
  const double stored = std::abs(per_column) * rounding.columns + std::abs(per_row) * rounding.rows + rounding.height;
  if (area == 1) return {float(stored)};  // By Pick's theorem, it covers no sample but its corners.

  const auto skip = [&](int edge) { return std::int32_t(skipped_edges >> edge & 1); };
  const Facet facet{
      .origin = a,
      .edges = {{{-by, bx, -skip(0)}, {by - cy, cx - bx, area - skip(1)}, {cy, -cx, -skip(2)}}},
      .left = std::min(std::min(bx, cx), 0),
      .right = std::max(std::max(bx, cx), 0),
      .top = std::min(std::min(by, cy), 0),
      .bottom = std::max(std::max(by, cy), 0),
      .height = height,
      .per_column = float(per_column),
      .per_row = float(per_row),
  };
  const hn::CappedTag<float, 8> d;
  const auto [deviation, worst] = heights.width() >= Index(hn::Lanes(d))
                                      ? scan_facet(d, heights, facet)
                                      : scan_facet(hn::CappedTag<float, 1>(), heights, facet);
  // The scan rounds four times, each by 2^-24 of its terms at most.
  const double terms =
      std::abs(per_column) * (facet.right - facet.left) + std::abs(per_row) * (facet.bottom - facet.top) + deviation;
  const bool gains = deviation > 0 && worst != a && worst != b && worst != c;
  const double slack = terms * 0x1p-22;
  const double error = deviation + stored;
  return {std::abs(error - bound) <= 2 * slack
              ? float_above(precise_deviation(heights, facet, corners, bz, cz) + stored)
              : float(error + slack),
          gains ? worst : kNoSample};
}

ScanTriangle scanner() { return scan_kernel; }

}  // namespace esker::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace esker {

ScanTriangle triangle_scanner() { return ESKER_DISPATCH(scanner)(); }

double largest_error(ConstView heights, const Triangulation& triangulation, const Rounding& rounding, double bound) {
  const ScanTriangle scan = triangle_scanner();
  const auto point = [&](std::size_t i) { return triangulation.points[triangulation.indices[i]]; };
  float error = 0;
  for (std::size_t i = 0; i < triangulation.indices.size(); i += 3) {
    error = std::max(error, scan(heights, {point(i), point(i + 2), point(i + 1)}, 0, rounding, bound).error);
  }
  return error;
}

}  // namespace esker
#endif
