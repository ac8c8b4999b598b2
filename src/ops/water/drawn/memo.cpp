#include "ops/water/drawn/memo.h"

#include <bit>

#include "engine/drawn_water.h"

namespace esker::drawn {
namespace {

constexpr double kMostSamples = 1 << 16;
constexpr std::size_t kMostSheets = 32;

// Holds all the samples that a design can change, if those are few and lie together.
std::optional<Window> small_window_of(const Design& design, const Grid& grid) {
  if (grid.planet || grid.wrap || design.waterways.empty()) return {};
  Box box = Box::empty();
  for (const Waterway& waterway : design.waterways) box = box.with(waterway.bounds.grown(5 * grid.ground_spacing()));
  const double west = std::floor(grid.column_at(box.low.x));
  const double north = std::floor(grid.row_at(box.high.y));
  const double width = std::ceil(grid.column_at(box.high.x)) - west + 1;
  const double height = std::ceil(grid.row_at(box.low.y)) - north + 1;
  if (!(width > 0 && height > 0 && width * height <= kMostSamples)) return {};
  return Window{Index(west), Index(north), Index(width), Index(height)};
}

}  // namespace

void Memo::carve(const Design& design, const Noises& noises, const Block& block) {
  const std::optional<Window> window = small_window_of(design, block.grid);
  if (!window) return drawn::carve(design, noises, block);
  const Window& own = block.out.window;
  // Calls visit(sample, input, out) where the block meets the window, until it gives false.
  const auto all_of = [&](std::vector<Sample>& sheet, auto visit) {
    for (Index row = std::max(own.row, window->row); row < std::min(own.end_row(), window->end_row()); ++row) {
      const Index end = std::min(own.end_column(), window->end_column());
      for (Index column = std::max(own.column, window->column); column < end; ++column) {
        const Index c = column - own.column;
        const Index r = row - own.row;
        Sample& sample = sheet[(row - window->row) * window->width + column - window->column];
        if (!visit(sample, std::bit_cast<std::uint32_t>(block.input(c, r)), block.out(c, r))) return false;
      }
    }
    return true;
  };
  const auto with_sheet = [&](auto visit) {
    const Hash key = mix_grid(mix(0, block.output), block.grid);
    const std::scoped_lock lock(mutex_);
    if (sheets_.size() == kMostSheets && !sheets_.contains(key)) sheets_.clear();
    return all_of(sheets_.try_emplace(key, std::size_t(window->samples())).first->second, visit);
  };
  block.output == DrawnWater::kGround ? copy(block.input, block.out) : fill(block.out, 0);
  const auto recall = [](const Sample& sample, std::uint32_t input, float& out) {
    out = sample.out;
    return sample.known && sample.input == input;
  };
  if (with_sheet(recall)) return;
  drawn::carve(design, noises, block);
  with_sheet([](Sample& sample, std::uint32_t input, float out) {
    sample = {input, out, true};
    return true;
  });
}

}  // namespace esker::drawn
