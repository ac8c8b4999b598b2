// Smooths the land, or filters it with any kernel.
#include <fmt/format.h>

#include "engine/charts.h"
#include "engine/op_type.h"
#include "ops/filter/kernel.h"
#include "ops/filter/smoothing.h"

namespace esker::ops {
namespace {

struct Blur {
  enum class Type { gaussian, box };

  double radius = 30;
  Type type = Type::gaussian;
  Rows kernel;
  std::optional<double> cell;

  static constexpr auto name = "blur";
  static constexpr auto summary = "Smooths away small features, or filters with any kernel";
  static constexpr Role role = Role::filter;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::reach, Hook::error_bound};

  static void describe(Parameters<Blur>& p) {
    constexpr int kLargestKernel = 65;
    p.length("radius", &Blur::radius, "The Gaussian's standard deviation, or half the box's width");
    p.choice("type", &Blur::type, {"gaussian", "box"}, "Weigh near ground more, or a whole square alike");
    p.number("kernel", &Blur::kernel,
             "What a spike becomes: rows of weights, north first, scaled to sum to 1 unless they sum to 0")
        .items(1, kLargestKernel)
        .each_of_length(1, kLargestKernel)
        .instead_of("radius")
        .instead_of("type");
    p.length("cell", &Blur::cell, "Width of each weight; by default the recipe's own spacing")
        .at_least(1e-6)
        .only_with("kernel");
  }

  void prepare(const Setting& setting) {
    if (!kernel.empty()) return prepare_kernel(setting);
    if (const double most = widest_radius(setting); radius > most) {
      setting.fail("radius", fmt::format("a radius of {:g} m is too wide for this world", radius),
                   fmt::format("use {:.10g} m or less", most));
    }
  }

  Reach reach(const Grid& grid) const {
    if (grid.planet) return reach_on_planet(grid);
    const Grid coarse = kernel.empty() ? grid_for_shape(grid) : coarsened(grid, cell.value_or(0) / kWidestWeight);
    if (coarse != grid) return Reach::local_on(coarse);
    if (!kernel.empty()) return Reach::local(kernel_.halo(grid.spacing()));
    return Reach::local({std::ssize(weights(grid.spacing().x)) - 1, std::ssize(weights(grid.spacing().y)) - 1});
  }

  void apply(const Block& block) const {
    if (block.grid.planet) return copy(block.input, block.out);
    const Vec2 spacing = block.grid.spacing();
    if (!kernel.empty()) return kernel_.apply(block.input, spacing, block.out);
    smooth(block.input, weights(spacing.x), weights(spacing.y), block.out);
  }

  // The detail that the input lacks is shorter than two cells, so a wide blur leaves little of it. Some is a bias,
  // which no blur removes: finer ground is steeper, and so wears more of a slope mask.
  void error_bound(const Block& block) const {
    if (block.grid.planet) return copy(block.fields[0], block.out);
    if (!kernel.empty())
      return block.generate([&, gain = kernel_gain()](Index c, Index r) { return gain * block.fields[0](c, r); });
    const Vec2 spacing = block.grid.spacing();
    const double cells = radius / block.grid.coarsest_spacing();
    const double passed = 1 / std::clamp(2 * cells, 1.0, type == Type::gaussian ? 5.0 : 3.0);
    smooth(block.fields[0], weights(spacing.x), weights(spacing.y), block.out);
    block.generate([&](Index c, Index r) { return passed * block.out(c, r); });
  }

 private:
  static constexpr double kWidestWeight = 3;  // Samples.

  // The most that the kernel can magnify detail, as one that sharpens does.
  double kernel_gain() const {
    double sum = 0;
    double sizes = 0;
    for (const std::vector<double>& row : kernel) {
      for (const double weight : row) {
        sum += weight;
        sizes += std::abs(weight);
      }
    }
    return std::abs(sum) > 1e-6 * sizes ? sizes / std::abs(sum) : sizes;
  }

  // A long filter runs on a coarser grid. Enlarging the result is dear, so a Gaussian goes straight to a much
  // coarser one. A box cannot: it lets fine detail through, which would vanish all at once.
  Grid grid_for_shape(const Grid& grid) const {
    constexpr double kLongestHalo = 24;  // Samples.
    const double coarse_halo = type == Type::gaussian ? 16 : kLongestHalo;
    const double halo = (type == Type::gaussian ? kGaussianCutoff : 1) * radius;
    if (halo <= kLongestHalo * std::min(grid.spacing().x, grid.spacing().y)) return grid;
    return coarsened(grid, halo / coarse_halo);
  }

  // No grid is coarser than one cell to a side of the world, so past that size the cost grows with the radius.
  static double widest_radius(const Setting& setting) {
    if (setting.planet) return setting.planet->equatorial;
    return std::min(8 * setting.extent.longer_side(), 256 * setting.extent.shorter_side());
  }

  Reach reach_on_planet(const Grid& grid) const {
    if (kernel.empty() && too_small_to_chart(radius, grid)) return Reach::point();
    Reach reach = Reach::local_on(chart_grid(grid));
    // A wider blur leaves none of what falls between a chart's samples.
    reach.keeps_detail = (kernel.empty() ? radius : cell.value_or(0)) < grid.ground_spacing();
    return reach;
  }

  void prepare_kernel(const Setting& setting) {
    for (std::size_t r = 1; r < kernel.size(); ++r) {
      if (kernel[r].size() == kernel[0].size()) continue;
      setting.fail("kernel",
                   fmt::format("row {} of \"kernel\" is {} long, but row 1 is {} long", r + 1, kernel[r].size(),
                               kernel[0].size()),
                   "make every row the same length, with zeros if need be");
    }
    if (std::ranges::count(kernel, std::vector<double>(kernel[0].size())) == std::ssize(kernel)) {
      setting.fail("kernel", "every weight of \"kernel\" is zero", "give at least one another value");
    }
    const double width = cell.value_or(setting.cell);
    const double most = 2 * widest_radius(setting) / double(std::max(kernel.size(), kernel[0].size()));
    if (width > most) {
      setting.fail("cell", fmt::format("with a cell of {:g} m, the kernel is too wide for this world", width),
                   fmt::format("use a cell of {:g} m or less", most));
    }
    cell = width;
    kernel_ = Kernel(kernel, width);
  }

  Weights weights(double spacing) const {
    if (radius == 0) return {1};
    return type == Type::gaussian ? gaussian_weights(radius / spacing) : box_weights(radius / spacing);
  }

  Kernel kernel_;
};

}  // namespace

OpType blur() { return op_type<Blur>(); }

}  // namespace esker::ops
