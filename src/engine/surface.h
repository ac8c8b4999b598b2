// A function of position and spacing: a terrain's heights, or one of its fields.
#pragma once

#include <functional>
#include <memory>

#include "core/grid.h"
#include "core/hash.h"
#include "core/progress.h"
#include "core/raster.h"
#include "core/rows.h"

namespace esker {

struct Node;

// Immutable, cheap to copy and safe to share among threads. Each call works in parallel, and bakes what it needs.
class Surface {
 public:
  explicit Surface(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  Raster read(const Grid& grid, const Window& window, const Progress& progress = {}) const;

  // Hands `window` to `sink` in bands of whole rows, north first and one at a time, while the next is being made.
  void stream(const Grid& grid, const Window& window, const std::function<void(ConstView)>& sink,
              const Progress& progress = {}) const;

  // Takes memory for a block, not for the window.
  Statistics statistics(const Grid& grid, const Window& window, const Progress& progress = {}) const;

  // Throws if `window` leaves the world and some layer is baked for the world only. The calls above do not check:
  // like a halo, they get the bake continued.
  void check_window(const Grid& grid, const Window& window) const;

  // At each sample of a grid, how far this surface on any finer grid may lie from what that grid would show if it were
  // interpolated smoothly, within a cell of the sample.
  Surface error_bound() const;

  // A hash of all that the samples depend on, but for the grid: equal keys mean equal samples.
  Hash key() const;
  const std::shared_ptr<const Node>& node() const { return node_; }

 private:
  std::shared_ptr<const Node> node_;
};

// Throws if the heights have overflowed.
void check_finite(const Statistics& statistics);

}  // namespace esker
