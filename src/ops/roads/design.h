// A path fitted to the ground beneath it: its heights, and for a road its junctions and banks.
#pragma once

#include "ops/roads/banks.h"
#include "ops/roads/network.h"

namespace esker::roads {

// All that a design follows from, but for the grid on which the ground is surveyed.
struct Brief {
  shapes::Route route;
  double grade = 0;
  double lift = 0;  // Metres above the ground that it runs.
  std::vector<shapes::Pin> pins;
  std::vector<bool> ramps;  // For each pin, whether an even slope leads to it from the one before.
  bool widen = false;       // Whether its banks may run past its shoulders.
  Subgrade subgrade;
  std::shared_ptr<const Network> network;  // Null unless it is a road.
  std::function<Grid(double spacing)> survey_grid;
  // The rest is for an engineered road only.
  std::optional<double> bank;     // Rise over run of its cuts and fills.
  std::optional<double> deepest;  // Metres of either, if it was routed. It then starts and ends on the ground.
  std::optional<double> sea_level;
  double cell = 0;  // Setting::cell.
};

struct AllVoid : InputError {
  AllVoid() : InputError("the ground under the path is all void", "give its points heights: [x, y, z]") {}
};

struct Design {
  // `coarseness` is 1 for the true design, and more for one that serves only grids on which the path is a trace.
  // Throws AllVoid if all the ground is void.
  Design(const Brief& brief, double coarseness, const Progress& progress);

  // Metres between the stations of the true design.
  static double step_of(const Brief& brief);

  std::optional<shapes::Earthworks> earthworks;
  std::optional<Banks> banks;  // A road's.
  std::vector<std::string> warnings;
};

}  // namespace esker::roads
