#include "ops/erode/physical/refine.h"

#include <utility>

#include "ops/erode/physical/sculpt.h"
#include "ops/erode/physical/shores.h"
#include "ops/erode/physical/streams.h"

namespace esker::erosion::physical {
namespace {

// Cells of the level before, round a tile, that are refined with it and thrown away. With fewer, seams show.
constexpr Index kMargin = 8;
// And those from which a river can reach into the tile.
constexpr Index kRiverReach = 4;
// Past the margin, for the rivers that can reach into that.
constexpr Index kWarpRim = 8;

Window halved(const Window& window) {
  return {window.column / 2, window.row / 2, window.width / 2 + 1, window.height / 2 + 1};
}

// A planet's first level is too coarse to tell a basin from the ranges round it. So land whose new detail is far less
// than that nearby loses its steepness.
void level_basins(const Plane& detail_size, Patch& patch) {
  constexpr int kReach = 6;  // Cells.
  Plane nearby = dilated(detail_size);
  for (int pass = 1; pass < kReach; ++pass) nearby = dilated(nearby);
  nearby = blurred(nearby, 3);
  patch.shape().each_cell(
      [steepness = patch.steepness.data(), own = detail_size.data(), most = nearby.data()](Index i) {
        steepness[i] =
            greater(steepness[i] * mixed(0.1F, 1, ramp(own[i] / (most[i] + 1e-9F), 0.2F, 0.55F)), kLeastSteepness);
      });
}

// Adds the detail that the input has gained since the level before, where erosion is still at work to shape it. The
// land grows as steep as that detail needs.
void take_in(Plane guide, const Plane& taken, const Plane& hillsides, int level, const Country& country, Patch& patch) {
  const float cell = country.lattice.cell(level);
  const Shape shape = patch.shape();
  const Plane detail = per_cell(shape, [now = guide.data(), before = taken.data(), hillside = hillsides.data(),
                                        floor = patch.floor.data(), z = patch.height.data(), sea = country.sea, cell,
                                        octaves = rough_log2(cell), least = country.surveyed ? 1.0F : 0.0F](Index i) {
    const float change = now[i] - before[i];
    const float shaped = greater(ramp(octaves - hillside[i], -0.5F, 1.5F), least) * ramp(floor[i] / cell, 0, -2);
    // The sea's floor takes all of it.
    const float drowned = between(0.5F * (sea - z[i]) / (std::abs(change) + 1e-6F), 0, 1);
    return greater(shaped, drowned) * change;
  });
  const Plane size = blurred(per_cell(shape, [detail = detail.data()](Index i) { return std::abs(detail[i]); }), 6);
  if (country.is_tectonic(level)) level_basins(size, patch);
  shape.each_cell([z = patch.height.data(), steepness = patch.steepness.data(), detail = detail.data(),
                   size = size.data(), gain = 2.5F / relief_of_steepness(cell)](Index i) {
    z[i] += detail[i];
    steepness[i] = greater(steepness[i], lesser(gain * size[i], 1));
  });
  const Plane summits = blurred(dilated(dilated(guide)));
  shape.each_cell([ceiling = patch.ceiling.data(), summits = summits.data(), room = 0.03F * country.relief](Index i) {
    ceiling[i] = greater(ceiling[i], summits[i] + room);
  });
  patch.guide = std::move(guide);
}

// Sculpting drains to the water's surface, not to its bed.
void sculpt_land(const Country& country, int level, const Conditions& conditions, const Plane& rugged, Bounds bounds,
                 Patch& patch) {
  std::vector<std::pair<Cell, float>> beds;
  for (Cell i = 0; i < patch.shape().cells(); ++i) {
    const float still = patch.still.empty() ? country.sea : patch.still[i];
    if (patch.height[i] > still) continue;
    beds.emplace_back(i, std::exchange(patch.height[i], still));
    bounds.pinned[i] = 1;
  }
  if (std::ssize(beds) < patch.shape().cells()) sculpt(country, level, conditions, rugged, std::move(bounds), patch);
  for (const auto& [i, bed] : beds) patch.height[i] = bed;
}

// Kept ground, and some cells round it that are partly kept, so that it does not end in a cliff.
Plane apron_of(const Plane& kept) {
  const Plane soft = blurred(kept, 8);
  return per_cell(kept.shape(), [own = kept.data(), soft = soft.data()](Index i) {
    return greater(own[i], ramp(soft[i], 0.01F, 0.6F));
  });
}

void hold(const Plane& kept, const Plane& input, Plane& heights) {
  heights.shape().each_cell([z = heights.data(), given = input.data(), kept = kept.data()](Index i) {
    z[i] = pick(kept[i] < 1, mixed(z[i], given[i], kept[i]), given[i]);
  });
}

// The first level has joined a survey to its land, which no longer lies where the input does. So the apron takes only
// the change that holding the survey makes. New detail then sets in across the feather, since the survey gains none.
void hold_survey(const Plane& kept, const Plane& input, Conditions& conditions, Plane& heights) {
  const Shape shape = heights.shape();
  const Plane weight = blurred(kept, 4);
  const Plane change = blurred(per_cell(shape, [&](Index i) { return kept[i] * (input[i] - heights[i]); }), 4);
  for (Cell i = 0; i < shape.cells(); ++i) {
    heights[i] = kept[i] < 1 ? heights[i] + change[i] / greater(weight[i], 0.3F) : input[i];
    conditions.kept[i] = greater(conditions.kept[i], 0.9F * ramp(conditions.likeness[i], 0.6F, 1));
  }
}

}  // namespace

Window parent_window(const Country& country, int level, const Window& window) {
  const Index halo = kRiverReach + (country.bears_streams(level - 1) ? kStreamHalo : kMargin + kWarpRim - kRiverReach);
  return halved(window).grown({halo, halo});
}

Patch refine(const Country& country, int level, const Window& window, const Patch& parent, const Progress& progress) {
  const Lattice& lattice = country.lattice;
  const float cell = lattice.cell(level);
  const Conditions parent_conditions = country.conditions(level - 1, parent, progress);
  const Plane parent_hillsides = country.hillsides(parent, parent_conditions);
  const Window source = halved(window).grown({kMargin, kMargin});
  const Warp warp =
      warp_of(country, level - 1, parent, parent_hillsides, parent_conditions.kept, source.grown({kWarpRim, kWarpRim}));
  const Enlarger enlarge(parent.window, source, warp);

  Patch patch{.window = doubled(source),
              .height = enlarge.warped(parent.height),
              .steepness = enlarge.smoothly(parent.steepness),
              .rock = enlarge.smoothly(parent.rock),
              .floor = enlarge.distance(parent.floor, 4 * cell, country.erosion_steps(level) > 1),
              .channel = enlarge.smoothly(parent.channel),
              .ceiling = enlarge.smoothly(parent.ceiling)};
  const Shape shape = patch.shape();
  if (const float octave = country.rock_octave(2 * cell); octave > 0) {
    const Plane grain = doubled(lattice.grain(level - 1, source, Purpose::rock, 2));
    shape.each_cell(
        [rock = patch.rock.data(), grain = grain.data(), octave](Index i) { rock[i] += octave * grain[i]; });
  }
  const bool bears = level > 1 && country.bears_streams(level - 1);  // The first level has all its own.
  inherit_rivers(bears ? with_new_streams(country, level - 1, parent, parent_hillsides) : parent.segments, warp, cell,
                 patch);

  if (country.climate) patch.runoff = enlarge.smoothly(parent.runoff);
  Conditions conditions = country.conditions(level, patch, progress);
  if (country.rain) patch.runoff = cropped(conditions.rain, patch.window, patch.window);
  const Plane hillsides = country.hillsides(patch, conditions);
  const Plane rugged = per_cell(shape, [hillside = hillsides.data(), octaves = rough_log2(cell)](Index i) {
    return ruggedness(octaves, hillside[i]);
  });
  if (country.takes_input(level)) {
    take_in(country.guide(level, patch.window, progress), enlarge.warped(parent.guide), hillsides, level, country,
            patch);
  }
  const bool keeps =
      !conditions.kept.empty() && range_of(country.draft ? conditions.likeness : conditions.kept).high > 0;
  const Plane input = keeps ? country.heights(level, patch.window, progress) : Plane();
  const Plane kept = keeps ? std::exchange(conditions.kept, apron_of(conditions.kept)) : Plane();
  if (keeps && country.draft) hold_survey(kept, input, conditions, patch.height);
  if (keeps && !country.draft) hold(conditions.kept, input, patch.height);
  Bounds bounds{Outlets(shape.cells(), 0), Plane(shape, kDry)};
  lattice.mark_edge(level, patch.window, bounds.pinned);
  find_shores(country.sea, parent, enlarge, kept, patch, bounds);
  lay_rivers(cell, country.sea, rugged, patch, bounds);
  sculpt_land(country, level, conditions, rugged, std::move(bounds), patch);
  if (keeps) hold(kept, input, patch.height);
  if (!country.takes_input(level + 1)) patch.guide = {};
  return cropped(patch, window, country.sea);
}

}  // namespace esker::erosion::physical
