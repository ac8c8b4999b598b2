// A sea of dunes, as heights above the ground that it rests on.
#pragma once

#include "ops/cover/phasor.h"

namespace esker::ops::cover {

enum class DuneType { transverse, barchan, linear, star };

class Erg {
 public:
  // The tangent of 33 degrees, at which dry sand rests.
  static constexpr double kRepose = 0.6494;
  // Dunes are left out if they are fewer samples apart than the first, and whole from the second.
  static constexpr Range kSamplesToShow{2, 4.5};

  struct Keys {
    DuneType type = DuneType::transverse;
    double spacing = 1;  // Metres.
    double height = 1;
  };

  // The ground at one sample.
  struct Bed {
    Vec2 rise;
    double vigour = 1;  // 0 to 1: a share of the dunes' height.
    double cover = 1;   // 0 to 1: with less, bare ground opens between them.
  };

  // Of transverse dunes so far apart.
  static double usual_height(double spacing);

  Erg() = default;
  Erg(const Setting& setting, const Keys& keys, const Wind& wind);

  // Beds and heights go row by row.
  std::vector<double> over(const Grid& grid, const Window& window, std::span<const Bed> beds) const;
  // How far finer grids may move a dune.
  double error_bound(double cell) const;

 private:
  // Ridges of one size.
  struct Train {
    double spacing = 1;
    double height = 1;
    Phasor crests;
    Phasor bends;
  };
  class Piece;

  Keys keys_;
  Districts districts_;
  std::vector<Train> trains_;  // The dunes themselves, if they are ridges; then the smaller ones that ride on them.
  Phasor swells_;              // Low, rounded spurs that cross the dunes.
  Sites sites_;                // Of barchans and stars.
};

}  // namespace esker::ops::cover
