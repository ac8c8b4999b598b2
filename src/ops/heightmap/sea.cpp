// One body of voids may be both sea and collar. Its rim says which, and the void filler spreads that over the body.
#include "ops/heightmap/sea.h"

#include "ops/heightmap/repairs.h"

namespace esker::ops {
namespace {

constexpr float kLeastDepth = 1;  // Metres.

// A value at each rim sample of the bodies that hold sea, and voids elsewhere.
class RimValues final : public HeightmapReader {
 public:
  RimValues(std::shared_ptr<const VoidBodies> bodies, float (*value)(const Rim&))
      : bodies_(std::move(bodies)), value_(value) {}

  const HeightmapInfo& info() const override { return bodies_->info(); }
  void read(View out) const override {
    fill(out, kVoid);
    for (const Rim& rim : bodies_->rims(out.window)) out.crop({rim.column, rim.row, 1, 1})(0, 0) = value_(rim);
  }

 private:
  std::shared_ptr<const VoidBodies> bodies_;
  float (*value_)(const Rim&);
};

float is_coast(const Rim& rim) { return rim.kind == Rim::Kind::cut ? 0 : 1; }

// Resampling rings by a few percent of a step, which would raise a bar off a cliff unless the sea there is deeper.
float depth_at(const Rim& rim) {
  return kLeastDepth + (rim.kind == Rim::Kind::cut ? 0 : std::max(rim.height, 0.0F) / 8);
}

// The smallest window that holds every sample that is not 0.
Window box_of_marks(ConstView marks) {
  Window box;
  for (Index r = 0; r < marks.height(); ++r) {
    for (Index c = 0; c < marks.width(); ++c) {
      if (marks(c, r) != 0) box = enclosing(box, {marks.window.column + c, marks.window.row + r, 1, 1});
    }
  }
  return box;
}

}  // namespace

SeaKeeper::SeaKeeper(std::shared_ptr<const HeightmapReader> unfilled, std::shared_ptr<const HeightmapReader> filled,
                     const SeaSetting& sea)
    : unfilled_(std::move(unfilled)),
      filled_(std::move(filled)),
      level_(sea.level),
      bodies_(std::make_shared<VoidBodies>(unfilled_, sea)),
      coastal_(with_voids_filled(std::make_shared<RimValues>(bodies_, is_coast), "the coast")),
      depths_(with_voids_filled(std::make_shared<RimValues>(bodies_, depth_at), "the coast")) {}

void SeaKeeper::mark(View out) const {
  bodies_->mark(out);
  const Window box = box_of_marks(out);
  if (box.empty()) return;
  Raster coastal(box);
  coastal_->read(coastal.view());
  const View part = out.crop(box);
  for (Index r = 0; r < box.height; ++r) {
    for (Index c = 0; c < box.width; ++c) part(c, r) = coastal(c, r) >= 0.5F ? part(c, r) : 0;
  }
}

void SeaKeeper::read(View out) const {
  unfilled_->read(out);
  bool whole = true;
  for (Index r = 0; r < out.height() && whole; ++r) {
    whole = std::all_of(out.row(r), out.row(r) + out.width(), [](float sample) { return std::isfinite(sample); });
  }
  if (whole) return;
  filled_->read(out);
  Raster marks(out.window);
  mark(marks.view());
  const Window box = box_of_marks(marks.view());
  if (box.empty()) return;
  Raster depths(box);
  depths_->read(depths.view());
  const ConstView sea = marks.view().crop(box);
  const View part = out.crop(box);
  for (Index r = 0; r < box.height; ++r) {
    for (Index c = 0; c < box.width; ++c) {
      if (sea(c, r) != 0) part(c, r) = std::min(part(c, r), float(level_ - std::max(depths(c, r), kLeastDepth)));
    }
  }
}

}  // namespace esker::ops
