// A layer's lines, fitted to the ground. Roads are laid in turn, each on those before it, as if each were a layer.
#pragma once

#include "ops/path/lines.h"
#include "ops/roads/design.h"

namespace esker::paths {

// What a layer's designs follow from.
struct Briefs {
  Briefs(const PathKeys& keys, const Setting& setting);

  // For one line, on the ground beneath the layer.
  roads::Brief brief(std::size_t line) const;
  // Grids whose cells give the same level share their designs. `cell` is in metres, and 0 gives the true designs.
  double level_for(double cell) const;
  // See roads::Design.
  double coarseness(std::size_t line, double level) const;
  // Whether coarse grids get coarse designs.
  bool coarsens() const { return coarse_from_ < HUGE_VAL; }

  Lines lines;
  std::vector<double> steps;                      // Metres between the stations of each line's true design.
  Subgrade subgrade;                              // `own` is the first line's.
  std::shared_ptr<const roads::Network> network;  // Null unless they are roads on the ground.
  Hash key;

 private:
  double coarseness_for(std::size_t line, double cell) const;

  std::function<Grid(double spacing)> survey_grid_;
  std::optional<double> bank_;  // These three are as in roads::Brief.
  std::optional<double> deepest_;
  std::optional<double> sea_level_;
  double cell_ = 0;
  std::vector<bool> coarsens_;
  double coarse_from_ = HUGE_VAL;  // Metres. On finer cells all designs are true.
};

class Designs {
 public:
  // `briefs` must outlive it. Throws roads::AllVoid if no line has any ground under it.
  Designs(const Briefs& briefs, double level, const Progress& progress);

  // Null for a line that has no ground under it, which is left out.
  const roads::Design* of(std::size_t line) const { return each_[line].get(); }
  const std::vector<std::string>& warnings() const { return warnings_; }

  // Writes the block's input, with the roads laid on it, banks and all.
  void lay(const Block& block) const;

 private:
  roads::Brief on_earlier_roads(std::size_t line, double level) const;
  void lay_road(std::size_t line, const Grid& grid, View ground) const;

  const Briefs& briefs_;
  std::vector<std::unique_ptr<const roads::Design>> each_;  // Those that are laid so far.
  std::vector<double> spills_;  // Metres past each one's shoulders within which the ground may change.
  double widest_spill_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace esker::paths
