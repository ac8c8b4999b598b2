// What physical erosion works on: the user's land, fields and keys.
#pragma once

#include "engine/extended_survey.h"
#include "engine/surface.h"
#include "ops/erode/physical/laws.h"
#include "ops/erode/physical/mesh.h"
#include "ops/erode/physical/patch.h"
#include "ops/erode/physical/reading.h"

namespace esker::erosion::physical {

class Levels;

// The fields on one window.
struct Conditions {
  Plane hardness;  // A factor on slopes.
  Plane rain;      // A multiple of the usual.
  Plane spared;    // 0 to 1: how much less deep rivers cut. It and the next are empty with no `keep`, `rain` or mask.
  Plane likeness;  // 0 to 1, round a survey: how far the land takes after it.
  Plane kept;      // 0 to 1: how fully the ground stays as it is.
  Plane trunks;    // Country's, on the first level. It and the next may be empty.
  Plane pinned;
};

// What a climate does to the first level. Both are in multiples of the usual runoff.
struct Weather {
  Plane runoff;
  Plane drying;  // What a lake loses to the air, less its rain.
};

struct Country {
  struct Climate {
    Surface rainfall;
    Surface temperature;
  };

  Surface input;
  std::optional<Surface> hardness;
  std::optional<Surface> rain;
  std::optional<Surface> keep;
  std::optional<Surface> mask;
  std::optional<Surface> trunks;   // 0 to 1: drawn water, which is cut as deep as the largest river could be,
  std::optional<Surface> pinned;   // and the ground round its stated levels, which is not lowered.
  std::optional<Climate> climate;  // In place of `rain`.
  std::optional<Globe> globe;
  bool holds_water = true;  // If not, its lakes are dry.
  float sea = kDry;
  float strength = 1;
  float sediment = 1;
  float talus = 1;      // The steepest rise over run that rock of middling hardness holds.
  bool slumps = false;  // Steeper ground is cut down, and not only eroded toward that.

  Lattice lattice;
  double wavelength = 1;    // Metres, of the input's largest shapes.
  float relief = 0;         // Metres, from its troughs to its peaks.
  int resolving_level = 0;  // The first that shows nearly all of that relief.
  bool surveyed = false;    // Level 0 is an elevation model, which stays as it is.
  // `keep` is a survey that the rest of the land extends: see seam.h.
  bool extends = false;
  std::shared_ptr<const Levels> draft;  // Then the same country on a coarser lattice, unless this is that.

  // Only ground that is all but wholly kept stays as it is. To blend more would dam the valleys that cross a feather.
  float kept_share(float held) const { return extends ? float(held > kBesideSurvey) : ramp(held, 0.98F, 0.999F); }

  // Throws if there is a void.
  Plane heights(int level, const Window& window, const Progress& progress) const;
  // The same, but sunk toward the valleys that only finer levels can show: a river keeps the height that it is born at.
  Plane guide(int level, const Window& window, const Progress& progress) const;
  // The lowest ground in each cell, as finer levels will show it.
  Plane valley_floors(const Window& window, const Progress& progress) const;
  // Layered rock is as hard as the beds that the patch's own heights lie in.
  Conditions conditions(int level, const Patch& patch, const Progress& progress) const;
  // `runoff` counts only with a climate.
  Conditions conditions(const Mesh& mesh, const Plane& runoff, const Progress& progress) const;
  // Empty with no climate.
  Weather weather(const Mesh& mesh, const Progress& progress) const;

  // The logarithm of a hillside's length in metres. Small shapes have shorter hillsides, or creep would erase them.
  Plane hillsides(const Patch& patch, const Conditions& conditions) const;
  // Whether a level can take in more of the input, and whether new streams can be found on it.
  bool takes_input(int level) const { return surveyed || lattice.cell(level) > 24 * smallness(); }
  bool bears_streams(int level) const { return erosion_steps(level) > 1; }
  // A planet's coarse levels hold ranges and basins, which rivers did not make, and so are changed less.
  bool is_tectonic(int level) const { return lattice.is_planet && !surveyed && level <= 4; }
  // Cells much smaller than the shortest hillsides only creep.
  int erosion_steps(int level) const {
    const float cell = lattice.cell(level) / smallness();
    return cell > 12 ? 2 : int(cell > 5);
  }
  // Metres under Patch::ceiling at which slopes start to ease.
  float summit_softness() const { return 0.07F * relief + 1e-6F; }
  // Metres by which the depths of gorges and of buried hollows are reckoned. A planet's highest range says little of
  // them.
  float hollow_relief() const { return lattice.is_planet ? relief / 8 : relief; }
  // How much a level's own grain adds to Patch::rock, if its patches are about `size` metres across.
  float rock_octave(float size) const;

 private:
  float smallness() const;
  Plane bed_hardness(float cell, const Plane& heights, const Plane& datum) const;
  Conditions conditions(Shape shape, const std::function<Plane(const Surface&)>& read, const Plane& runoff,
                        Plane own_hardness = {}) const;
};

}  // namespace esker::erosion::physical
