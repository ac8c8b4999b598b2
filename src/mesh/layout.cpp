#include "mesh/layout.h"

namespace esker {
namespace {

// The furthest that a float is from any of `count` evenly spaced positions, in cells.
double rounding_along(Index count, const std::function<double(Index)>& position) {
  double most = 0;
  for (Index i = 0; i < count; ++i) most = std::max(most, std::abs(float(position(i)) - position(i)));
  return most / std::abs(position(1) - position(0));
}

}  // namespace

Rounding VertexLayout::rounding() const {
  Rounding rounding;
  rounding.columns = rounding_along(columns, [&](Index column) { return x(column); });
  rounding.rows = rounding_along(rows, [&](Index row) { return y(row); });
  return rounding;
}

RefineOptions refine_options(double max_error, Index level, bool has_neighbours, const Rounding& rounding) {
  constexpr double kBorderShare = 0.9;  // Of the bound; the rest is room for rounding.
  RefineOptions options{.max_error = max_error, .rounding = rounding};
  if (has_neighbours) options.border_error = kBorderShare * std::ldexp(max_error, -int(level));
  return options;
}

}  // namespace esker
