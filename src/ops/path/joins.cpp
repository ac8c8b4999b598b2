#include "ops/path/joins.h"

#include "ops/shapes/flanks.h"

namespace esker::paths {
namespace {

using shapes::Patch;

// Its cover is above 0.
struct Flank : shapes::Flank {
  double rise = 0;  // Metres by which it alone would raise the ground.

  // The most that a rounded join may add to it: none on its crest, and none at its foot.
  double room() const { return rise * (1 - cover); }
};

// The flanks at each sample of a patch, by its place in a Patch::Array.
using Flanks = std::vector<std::vector<Flank>>;

// Sets each sample that a line covers to join(its flanks, the ground).
void paint(const Lines& lines, const Designs& designs, bool directed, ConstView ground, const Block& block, auto join) {
  Flanks flanks(Patch::kSide * Patch::kSide);
  shapes::for_each_patch(block, [&](const Patch& patch) {
    std::vector<std::pair<std::size_t, Window>> over;
    lines.each_over(patch, block.grid, [&](std::size_t i, const Window& part) { over.emplace_back(i, part); });
    if (over.empty()) return;
    const ConstView beneath = ground.crop(patch.out.window);
    for (const auto& [i, part] : over) {
      if (const roads::Design* design = designs.of(i); directed && design != nullptr) {
        const std::vector<shapes::Flank> own =
            flanks_of(lines[i].route(), design->earthworks->line(), patch, block.grid);
        patch.each_sample([&](Index k, float&) {
          if (own[k].cover > 0) flanks[k].push_back({{own[k].top, std::min(own[k].cover, 1.0), own[k].away}});
        });
        continue;
      }
      Raster cover(part);
      lines[i].route()({block.grid, cover.view()});
      if (std::ranges::none_of(cover.samples(), [](float share) { return share > 0; })) continue;
      Raster top(part);
      if (const roads::Design* design = designs.of(i)) {
        design->earthworks->apply({block.grid, top.view()});
      } else {
        copy(beneath.crop(part), top.view());
      }
      for (Index r = 0; r < part.height; ++r) {
        for (Index c = 0; c < part.width; ++c) {
          if (!(cover(c, r) > 0)) continue;
          const Index k = shapes::place_in(patch, part, c, r);
          flanks[k].push_back({{top(c, r), std::min(cover(c, r), 1.0F)}});
        }
      }
    }
    patch.each_sample([&](Index k, float& out) {
      std::vector<Flank>& here = flanks[k];
      if (here.empty()) return;
      out = float(here.size() == 1 ? here[0].top : join(here, beneath(k % Patch::kSide, k / Patch::kSide)));
      here.clear();
    });
  });
}

double mean_top(std::span<const Flank> flanks) {
  double sum = 0;
  double weight = 0;
  for (const Flank& flank : flanks) {
    if (std::isnan(flank.top)) continue;
    sum += flank.cover * flank.top;
    weight += flank.cover;
  }
  return weight > 0 ? sum / weight : kVoid;
}

// A quadratic smooth maximum. It rounds by as much as the two flanks turn from each other, so two that face the same
// way, as where a ridge carries on from another's end, do not bulge.
double rounded_max(const Flank& a, const Flank& b) {
  const Vec3 turn = a.away - b.away;
  if (a.room() <= 0 || b.room() <= 0) return std::max(a.rise, b.rise);
  const double span = a.room() * b.room() / (a.room() + b.room()) * std::min(dot(turn, turn), 3.0);
  const double within = span - std::abs(a.rise - b.rise);
  return std::max(a.rise, b.rise) + (within > 0 ? within * within / (4 * span) : 0);
}

// A ridge that is lower than a hill in its way cuts into it. The others then stand on that cut.
double highest(std::vector<Flank>& flanks, double ground, double sign) {
  double cover = 0;
  double cut = 0;
  for (Flank& flank : flanks) {
    flank.rise = sign * (flank.top - ground) * flank.cover;
    cut = std::max(cut, -flank.rise);
    cover = std::max(cover, flank.cover);
  }
  double most = 0;
  for (Flank& flank : flanks) {
    flank.rise = std::max(flank.rise + cut * flank.cover, 0.0);
    most = std::max(most, flank.rise);
  }
  std::erase_if(flanks, [&](const Flank& flank) { return flank.rise + 4 * flank.room() < most; });
  for (std::size_t a = 1; a < flanks.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) most = std::max(most, rounded_max(flanks[a], flanks[b]));
  }
  return ground + sign * (most - cut) / cover;
}

}  // namespace

void join_ridges(const Lines& lines, const Designs& designs, double sign, ConstView ground, const Block& block) {
  paint(lines, designs, true, ground, block, [sign](std::vector<Flank>& flanks, double beneath) {
    return std::isnan(beneath) ? mean_top(flanks) : highest(flanks, beneath, sign);
  });
}

void join_roads(const Lines& lines, const Designs& designs, ConstView ground, const Block& block) {
  paint(lines, designs, false, ground, block, [](std::vector<Flank>& flanks, double) { return mean_top(flanks); });
}

}  // namespace esker::paths
