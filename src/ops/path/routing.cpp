#include "ops/path/routing.h"

#include <fmt/format.h>

#include "ops/roads/finder.h"

namespace esker::paths {
namespace {

constexpr std::size_t kMostRoutes = 64;  // In a layer.

roads::Standard standard_of(const PathKeys& keys, double width, const Setting& setting) {
  if (!(width > 0)) setting.fail("width", "a routed road needs a width", R"(give "width" more than 0)");
  const double radius = keys.radius.value_or(2 * width);
  if (radius < width) {
    setting.fail("radius", fmt::format("a road that is {:g} m wide cannot turn in a radius of {:g} m", width, radius),
                 R"(make "radius" at least the width)");
  }
  return {width / 2, keys.steepest(), radius, keys.bank_slope().value_or(1), keys.earthwork};
}

}  // namespace

Table with_routes(const PathKeys& keys, const Setting& setting, Table table) {
  const std::vector<shapes::Figure> figures = keys.figures(setting);
  const shapes::Figure& first = figures[0];
  const char* key = first.from_file ? "path" : "points";
  if (figures.size() > kMostRoutes) {
    setting.fail(key, fmt::format("there are {} lines to route, and the limit is {}", figures.size(), kMostRoutes),
                 R"(split them among layers, or leave out "route" to lay them as they are drawn)");
  }
  // The routes become typed points, which have no widths of their own.
  for (const shapes::Figure& figure : figures) {
    if (figure.width == first.width && figure.shoulder == first.shoulder) continue;
    setting.fail(key,
                 fmt::format("{} is not as wide as {}, and a layer's routes share a width", figure.name, first.name),
                 R"(give the layer a "width" and a "shoulder")");
  }
  const roads::Standard standard = standard_of(keys, first.width.value_or(kRoadWidth), setting);
  std::vector<Rows> lines(figures.size());
  std::ranges::transform(figures, lines.begin(), [&](const shapes::Figure& figure) {
    return figure.blaming(setting, [&] { return roads::find_route(figure.points(), standard, setting); });
  });
  table.erase("path");
  table.set({"points", {}, detail::Slot<std::vector<Rows>>::to(lines)});
  if (first.width) table.set({"width", {}, {*first.width}});
  if (first.shoulder) table.set({"shoulder", {}, {*first.shoulder}});
  return table;
}

}  // namespace esker::paths
