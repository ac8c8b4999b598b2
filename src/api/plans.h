// Each surface's plan on a terrain's grid, made once, so that a small window pays for its samples alone.
#pragma once

#include "api/neighbourhoods.h"
#include "engine/surface.h"

namespace esker::api {

// Safe from many threads.
class Plans {
 public:
  void fill(const Surface& surface, const Grid& grid, View out, const Progress& progress) {
    const auto planned = plans_.get(
        surface.key(), [&] { return std::make_shared<const Planned>(surface, grid, progress); }, progress);
    if (!planned->wide_halos) return run_in_blocks(planned->plan, out, progress);
    planned->neighbourhoods.fill(planned->plan, grid, out, progress);
  }

 private:
  struct Planned {
    Planned(const Surface& surface, const Grid& grid, const Progress& progress)
        : root(surface.node()), plan(*root, grid, progress), wide_halos(Neighbourhoods::suits(plan)) {}

    NodePtr root;
    Plan plan;
    bool wide_halos;
    mutable Neighbourhoods neighbourhoods;
  };

  Cache<Hash, Planned> plans_;
};

}  // namespace esker::api
