#include "ops/water/drawn/carving.h"

#include "engine/drawn_water.h"
#include "hydrology/cells.h"
#include "ops/water/drawn/section.h"

namespace esker::drawn {
namespace {

// A thinner river would cover a coarse map with water that is not there.
constexpr double kLeastShown = 1.0 / 40;
// Metres. Water is never shallower, so that rounding leaves it wet.
constexpr double kFilm = 0.02;

constexpr std::size_t kSpots = Spots::kSide * Spots::kSide;

// Keeps, for each spot, the stroke whose water's edge is nearest, of those whose banks reach it.
struct NearestEdges {
  explicit NearestEdges(const Spots& spots) {
    for (std::size_t k = 0; k < spots.count; ++k) std::tie(x[k], y[k]) = std::tie(spots.at[k].x, spots.at[k].y);
    inland.fill(HUGE_VALF);
  }

  // No channel is drawn narrower than `least` on each side.
  void offer(const Stroke& stroke, float least) {
    const auto number = std::int32_t(offered.size());
    offered.push_back(&stroke);
    const Vec2 origin = stroke.from.at;
    const auto leg_east = float(stroke.to.at.x - origin.x);
    const auto leg_north = float(stroke.to.at.y - origin.y);
    const float scale = 1 / std::max(leg_east * leg_east + leg_north * leg_north, 1e-24F);
    const auto first = float(stroke.from.half);
    const auto last = float(stroke.to.half);
#pragma omp simd
    for (std::size_t k = 0; k < kSpots; ++k) {
      const auto east = float(x[k] - origin.x);
      const auto north = float(y[k] - origin.y);
      const float ahead = (east * leg_east + north * leg_north) * scale;
      const float onto = ahead > 0 ? ahead : 0;
      const float share = onto < 1 ? onto : 1;
      const float half = maths::lerp(first, last, share);
      const float drawn = half > least ? half : least;
      const float own =
          std::sqrt(maths::square(east - leg_east * share) + maths::square(north - leg_north * share)) - drawn;
      const float bank = 2 * half > 1.5F * drawn ? 2 * half : 1.5F * drawn;
      const float before = inland[k];
      const float near = own < bank ? own : HUGE_VALF;
      const std::int32_t known = nearest[k];
      nearest[k] = near < before ? number : known;
      inland[k] = near < before ? near : before;
    }
  }

  std::array<double, kSpots> x{}, y{};
  std::array<float, kSpots> inland{};
  std::array<std::int32_t, kSpots> nearest{};  // Among those that were offered.
  std::vector<const Stroke*> offered;
};

// The channel whose edge is nearest to a sample.
struct Channel {
  double inland = HUGE_VAL;  // From the edge as it is drawn; negative in the water.
  double drawn = 0;          // Half the width, and at least enough for the grid to show.
  double half = 0;
  double level = 0;
  double depth = 0;
  double bank = 0;
  double area = 0;
  bool afloat = false;

  double bed_depth() const {
    return std::max(depth * half / drawn * (1 - maths::square(maths::square(1 + inland / drawn))), kFilm);
  }
  // From the edge to where the valley's floor takes over.
  double bank_width() const { return std::max(2 * half, 1.5 * drawn); }
};

// One that lies in the water or by its edge.
struct Sample {
  Index number = 0;  // In the block.
  double beneath = 0;
  double ground = 0;
  double broad = 0;  // Noise.
  Channel channel;
  const Lake* lake = nullptr;  // The nearest.
  double ashore = HUGE_VAL;    // Metres from that; negative in it.
};

class Carver {
 public:
  Carver(const Design& design, const Block& block)
      : design_(design), block_(block), cell_(block.grid.ground_spacing()), unused_(block.out.window) {}

  double cell() const { return cell_; }

  // Calls visit(waterway, spots) for the samples near any water, and if `in_valleys` for all that its valleys reach.
  void each_spots(bool in_valleys, auto visit) const {
    shapes::for_each_patch({block_.grid, unused_.view()}, [&](const shapes::Patch& patch) {
      for (const Waterway& waterway : design_.waterways) {
        const auto matters = [&](const Box& box) { return is_near(waterway, box, in_valleys); };
        waterway.plot.each_spots(patch, block_.out.window, waterway.bounds.grown(4 * cell_), matters,
                                 [&](const Spots& spots) { visit(waterway, spots); });
      }
    });
  }

  void find_channels(const Course& course, const Spots& spots, auto channel_of) const {
    const double least = 0.75 * cell_;
    // Erosion must find a river on its coarsest level, however narrow it is.
    const bool is_kept = block_.output == DrawnWater::kFloor && 4 * cell_ < length(course.channel.bounds().size());
    const Box box = spots.box.grown(2.6 * least);
    if (!course.channel.any_near(box)) return;
    NearestEdges edges(spots);
    const auto search = [&](hydrology::Cell) {
      course.channel.each_near(box, [&](const Stroke& stroke) {
        if (stroke.to.half >= kLeastShown * least || is_kept) edges.offer(stroke, float(least));
      });
    };
    hydrology::run_rows_widest(search, 0, 1);
    for (std::size_t k = 0; k < spots.count; ++k) {
      if (edges.inland[k] == HUGE_VALF) continue;
      const Stroke& stroke = *edges.offered[edges.nearest[k]];
      const Abreast at(stroke, spots.at[k]);
      const double half = at(&Station::half);
      const double drawn = std::max(half, least);
      Channel& channel = channel_of(spots.sample[k]);
      if (at.distance - drawn >= channel.inland) continue;
      channel = {at.distance - drawn,
                 drawn,
                 half,
                 at(&Station::level),
                 at(&Station::depth),
                 at(&Station::bank),
                 at(&Station::area),
                 stroke.from.afloat && stroke.to.afloat};
    }
  }

  // Metres from a lake's shore within which its rim is sure to hold it, on this grid.
  double rim_of(const Lake& lake) const {
    return std::max(0.5 * lake.beach, std::min(1.5 * cell_, lake.shore.girth()));
  }

  // Unless `sounds`, all the water is given as a metre from the shore.
  void find_lake(const Lake& lake, const Spots& spots, bool sounds, auto visit) const {
    const double reach = 2 * rim_of(lake);
    if (!lake.shore.bounds().grown(reach).meets(spots.box)) return;
    std::array<double, kSpots> inland{};
    if (!sounds && lake.shore.inland(spots.box.centre().ground(), 0) < -0.501 * length(spots.box.size())) {
      inland.fill(-1);
    } else {
      lake.shore.inland(spots, reach, inland);
    }
    for (std::size_t k = 0; k < spots.count; ++k) {
      if (inland[k] < reach) visit(spots.sample[k], sounds || inland[k] >= 0 ? inland[k] : -1);
    }
  }

 private:
  bool is_near(const Waterway& waterway, const Box& box, bool in_valleys) const {
    const Box wide = box.grown(2 * cell_);
    const auto flows = [&](const Course& course) { return course.channel.any_near(wide); };
    const auto lies = [&](const Lake& lake) { return lake.shore.bounds().grown(2 * rim_of(lake)).meets(wide); };
    return (in_valleys && (waterway.valleys.any_near(wide) || waterway.ravines.any_near(wide))) ||
           std::ranges::any_of(waterway.lakes, lies) || std::ranges::any_of(waterway.courses, flows);
  }

  const Design& design_;
  const Block& block_;
  double cell_;
  Scratch unused_;
};

// Spots, laid out for vectors. The last is repeated to fill them.
struct Lanes {
  std::array<double, kSpots> x, y;
  std::array<float, kSpots> broad, fine, given, ground;
  Box box;
  double radius = 0;

  // No spot is nearer to the stroke.
  double gap_to(const Stroke& stroke) const {
    const double gap = Abreast(stroke, box.centre().ground()).distance;
    return gap - radius -
           rounding_of(gap + std::abs(stroke.to.at.x - stroke.from.at.x) + std::abs(stroke.to.at.y - stroke.from.at.y));
  }
  // Of the ground times `sign`. Voids do not count.
  float highest(float sign) const {
    std::array<float, Spots::kSide> tops{};
    tops.fill(-HUGE_VALF);
    for (std::size_t row = 0; row < kSpots; row += tops.size()) {
#pragma omp simd
      for (std::size_t k = 0; k < tops.size(); ++k) {
        const float own = sign * ground[row + k];
        const float top = tops[k];
        tops[k] = own > top ? own : top;
      }
    }
    return std::ranges::max(tops);
  }
};

// Both skip only strokes that can change no spot, so it does not matter which spots lie together.
void raise_floors(const Strokes& strokes, Lanes& lanes) {
  float lowest = -lanes.highest(-1);
  strokes.each_near(lanes.box, [&](const Stroke& stroke) {
    const double spread = std::max(stroke.from.spread, stroke.to.spread);
    if (spread == 0) return;
    const double gap = lanes.gap_to(stroke);
    if (gap > spread || highest_apron(stroke, gap) < lowest) return;
    const Section section(stroke);
    const Vec2 origin = stroke.from.at;
#pragma omp simd
    for (std::size_t k = 0; k < kSpots; ++k) {
      const float before = lanes.ground[k];
      const float own = section.raised(float(lanes.x[k] - origin.x), float(lanes.y[k] - origin.y), lanes.given[k],
                                       lanes.broad[k], lanes.fine[k]);
      lanes.ground[k] = own > before ? own : before;
    }
    lowest = -lanes.highest(-1);
  });
}

void cut_valleys(const Strokes& strokes, Lanes& lanes) {
  float highest = lanes.highest(1);
  strokes.each_near(lanes.box, [&](const Stroke& stroke) {
    const auto& [from, to] = stroke;
    const double sway = from.floor == 0 ? std::min(kRavineSway, 0.15 * from.reach) : 0;
    const auto swing = float(std::min(4.0, from.reach / 150));  // Times that, by the broad noise.
    const double gap = lanes.gap_to(stroke) - sway * (1 + swing);
    if (gap > std::max(from.reach, to.reach) || lowest_wall(stroke, gap) > highest) return;
    const Section section(stroke);
    const Vec2 origin = from.at;
    const Vec2 aside = left_of(unit_of(to.at - from.at)) * sway;
    const auto east = float(aside.x);
    const auto north = float(aside.y);
#pragma omp simd
    for (std::size_t k = 0; k < kSpots; ++k) {
      const float before = lanes.ground[k];
      const float moved = lanes.fine[k] + swing * lanes.broad[k];
      const float own =
          section.lowered(float(lanes.x[k] - origin.x) + east * moved, float(lanes.y[k] - origin.y) + north * moved,
                          lanes.given[k], lanes.broad[k], lanes.fine[k]);
      lanes.ground[k] = own < before ? own : before;
    }
    highest = lanes.highest(1);
  });
}

// The ground of a block, while strokes raise it and cut it.
class Relief {
 public:
  Relief(const Noises& noises, const Block& block)
      : broad_(noises.broad.over(block)),
        fine_(noises.fine.over(block)),
        given_(block.out.window),
        ground_(block.out.window) {
    copy(block.input, given_.view());
    copy(block.input, ground_.view());
  }

  ConstView ground() const { return ground_.view(); }
  ConstView broad() const { return broad_.view(); }
  // Later strokes start from the ground as it is now.
  void end_stage() { copy(ground(), given_.view()); }

  // Calls shape(strokes, lanes) for the valleys and then the ravines, compiled for the widest vectors that there are.
  void work(const Waterway& waterway, const Spots& spots, auto shape) {
    const auto run = [&](hydrology::Cell) {
      Lanes lanes;
      const auto width = std::uint32_t(ground_.view().width());
      std::array<float*, kSpots> outs{};
      for (std::size_t k = 0; k < kSpots; ++k) {
        const std::size_t own = std::min(k, spots.count - 1);
        const std::uint32_t c = std::uint32_t(spots.sample[own]) % width;
        const std::uint32_t r = std::uint32_t(spots.sample[own]) / width;
        outs[k] = &ground_.view()(c, r);
        lanes.x[k] = spots.at[own].x;
        lanes.y[k] = spots.at[own].y;
        lanes.broad[k] = std::clamp(broad_.view()(c, r), -1.0F, 1.0F);
        lanes.fine[k] = std::clamp(fine_.view()(c, r), -1.0F, 1.0F);
        lanes.given[k] = given_.view()(c, r);
        lanes.ground[k] = *outs[k];
      }
      lanes.box = spots.box;
      lanes.radius = 0.501 * length(spots.box.size());
      for (const Strokes* strokes : {&waterway.valleys, &waterway.ravines}) shape(*strokes, lanes);
      for (std::size_t k = 0; k < spots.count; ++k) *outs[k] = lanes.ground[k];
    };
    hydrology::run_rows_widest(run, 0, 1);
  }

 private:
  Scratch broad_;
  Scratch fine_;
  Scratch given_;
  Scratch ground_;
};

double lake_depth(const Sample& sample) {
  const Lake& lake = *sample.lake;
  const double offshore = -sample.ashore / lake.shore.girth();
  const double share = maths::smoothstep(0.12 + 1.45 * offshore * (1 + 0.35 * sample.broad)) - maths::smoothstep(0.12);
  return std::max(lake.depth * share / (1 - maths::smoothstep(0.12)), kFilm);
}

// Sets the ground by the water's edge and under it, whatever the valley left there. Gives the depth of drawn water.
double settle(Sample& sample, const Carver& carver) {
  double& ground = sample.ground;
  if (std::isnan(ground)) return 0;
  if (sample.ashore < 0) {
    ground = sample.lake->level - lake_depth(sample);
    return lake_depth(sample);
  }
  const Channel& channel = sample.channel;
  if (channel.inland < 0) {
    const double bed = channel.level - channel.bed_depth();
    ground = channel.afloat ? std::min(sample.beneath, bed) : bed;
    return channel.level - ground;
  }
  if (channel.inland < HUGE_VAL) {
    const double out = channel.inland / channel.bank_width();
    const double bank = channel.level + kFilm + channel.bank * maths::smoothstep(2.5 * out);
    // A river that is narrower than a cell would widen its gorge.
    const double hold = maths::smoothstep(2 - 2 * out) * (ground > bank    ? channel.half / channel.drawn
                                                          : channel.afloat ? 0
                                                                           : 1);
    ground = maths::lerp(ground, bank, hold);
  }
  if (sample.lake != nullptr) {
    const Lake& lake = *sample.lake;
    const double out = sample.ashore / carver.rim_of(lake);
    const double beach = lake.level + kFilm + lake.bank * std::min(sample.ashore / lake.beach, 1.0);
    const double hold = maths::smoothstep(ground > beach ? 1 - sample.ashore / (0.8 * lake.beach) : 2 - out);
    ground = maths::lerp(ground, beach, hold);
  }
  return 0;
}

double output_of(Sample& sample, const Carver& carver, std::size_t output) {
  const double depth = settle(sample, carver);
  switch (output) {
    case DrawnWater::kGround: return sample.ground;
    case DrawnWater::kStill: return depth > 0 && sample.ashore < 0 ? 1 : 0;
    case DrawnWater::kDepth: return sample.channel.afloat && !(sample.ashore < 0) ? 0 : depth;
    case DrawnWater::kFlow: return !(depth > 0) ? 0 : sample.ashore < 0 ? sample.lake->area : sample.channel.area;
    default: {
      const double shore = sample.lake != nullptr ? 2 - sample.ashore / carver.rim_of(*sample.lake) : 0;
      const double bank =
          sample.channel.inland < HUGE_VAL ? 2 - 2 * sample.channel.inland / sample.channel.bank_width() : 0;
      return maths::smoothstep(std::max(shore, bank));
    }
  }
}

}  // namespace

Noises::Noises(const Setting& setting) : broad(setting, "broad", {230, 3, 0.6}), fine(setting, "fine", {75, 6, 0.52}) {}

void carve(const Design& design, const Noises& noises, const Block& block) {
  const Carver carver(design, block);
  const bool shapes = block.output == DrawnWater::kGround;  // The others need only the water's own edge.
  const bool sounds = shapes || block.output == DrawnWater::kDepth;
  std::optional<Relief> relief;
  std::vector<Sample> samples;
  std::vector<std::uint32_t> slots;  // One more than each sample's place among those, or 0.
  const auto sample_at = [&](Index i) -> Sample& {
    if (slots.empty()) {
      slots.resize(block.out.window.samples());
      samples.reserve(slots.size() / 4);
    }
    if (slots[i] == 0) {
      samples.push_back({.number = i});
      slots[i] = std::uint32_t(samples.size());
    }
    return samples[slots[i] - 1];
  };
  carver.each_spots(shapes, [&](const Waterway& waterway, const Spots& spots) {
    if (shapes) {
      if (!relief) relief.emplace(noises, block);
      relief->work(waterway, spots, [](const Strokes& strokes, Lanes& lanes) { raise_floors(strokes, lanes); });
    }
    for (const Course& course : waterway.courses) {
      if (course.kind == Course::Kind::feeder) continue;
      carver.find_channels(course, spots, [&](Index i) -> Channel& { return sample_at(i).channel; });
    }
    for (const Lake& lake : waterway.lakes) {
      carver.find_lake(lake, spots, sounds, [&](Index i, double inland) {
        Sample& sample = sample_at(i);
        if (inland < sample.ashore) std::tie(sample.lake, sample.ashore) = std::pair(&lake, inland);
      });
    }
  });
  if (relief) {
    relief->end_stage();
    carver.each_spots(true, [&](const Waterway& waterway, const Spots& spots) {
      relief->work(waterway, spots, [](const Strokes& strokes, Lanes& lanes) { cut_valleys(strokes, lanes); });
    });
  } else if (sounds && std::ranges::any_of(samples, [](const Sample& sample) { return sample.ashore < 0; })) {
    relief.emplace(noises, block);
  }
  const ConstView ground = relief ? relief->ground() : block.input;
  shapes ? copy(ground, block.out) : fill(block.out, 0);
  for (Sample& sample : samples) {
    const Index c = sample.number % block.width();
    const Index r = sample.number / block.width();
    sample.beneath = block.input(c, r);
    sample.ground = ground(c, r);
    if (relief) sample.broad = std::clamp(relief->broad()(c, r), -1.0F, 1.0F);
    block.out(c, r) = float(output_of(sample, carver, block.output));
  }
}

// An estimate. A crease may lie between two samples, and so may a whole valley.
void bound_error(const Design& design, const Block& block) {
  const Carver carver(design, block);
  const double cell = carver.cell();
  std::vector<double> unshown(block.out.window.samples());
  carver.each_spots(true, [&](const Waterway& waterway, const Spots& spots) {
    const auto allow_for = [&](const Stroke& stroke) {
      for (std::size_t k = 0; k < spots.count; ++k) {
        const Abreast at(stroke, spots.at[k]);
        const double reach = std::max(at(&Station::reach), at(&Station::spread));
        if (at.distance > reach + 2 * cell) continue;
        const double own =
            std::min(0.6 * cell, 0.4 * reach) + (at.distance < at(&Station::floor) + 2 * cell
                                                     ? std::min(at(&Station::depth) + at(&Station::bank), cell)
                                                     : 0);
        unshown[spots.sample[k]] = std::max(unshown[spots.sample[k]], own);
      }
    };
    for (const Strokes* strokes : {&waterway.valleys, &waterway.ravines})
      strokes->each_near(spots.box.grown(2 * cell), allow_for);
    for (const Lake& lake : waterway.lakes) {
      for (std::size_t k = 0; k < spots.count; ++k) {
        if (!lake.shore.bounds().meets(box_about(spots.at[k], cell))) continue;
        unshown[spots.sample[k]] += lake.depth * std::min(2 * cell / lake.shore.girth(), 1.0);
      }
    }
  });
  block.generate([&](Index c, Index r) { return block.fields.back()(c, r) + unshown[r * block.width() + c]; });
}

void cover(const Design& design, std::size_t sketch, const Block& block) {
  const Carver carver(design, block);
  std::vector<Channel> channels(block.out.window.samples());
  carver.each_spots(false, [&](const Waterway& waterway, const Spots& spots) {
    for (const Course& course : waterway.courses) {
      if (course.kind != Course::Kind::drawn || course.sketch != sketch) continue;
      carver.find_channels(course, spots, [&](Index i) -> Channel& { return channels[i]; });
    }
    for (const Lake& lake : waterway.lakes) {
      if (lake.sketch != sketch) continue;
      carver.find_lake(lake, spots, false,
                       [&](Index i, double inland) { channels[i].inland = std::min(channels[i].inland, inland); });
    }
  });
  block.generate([&](Index c, Index r) { return channels[r * block.width() + c].inland < 0 ? 1 : 0; });
}

void carve_feeders(const Design& design, double least_area, const Block& block) {
  const Carver carver(design, block);
  std::vector<Channel> channels;
  carver.each_spots(false, [&](const Waterway& waterway, const Spots& spots) {
    channels.resize(block.out.window.samples());
    for (const Course& course : waterway.courses) {
      if (course.kind != Course::Kind::feeder || course.stations[0].area < least_area) continue;
      carver.find_channels(course, spots, [&](Index i) -> Channel& { return channels[i]; });
    }
  });
  if (channels.empty()) return;
  block.generate([&](Index c, Index r) -> double {
    const Channel& channel = channels[r * block.width() + c];
    const double before = block.out(c, r);
    if (!(channel.inland < 0) || std::isnan(block.input(c, r))) return before;
    if (block.output == 1) return std::max(before, channel.bed_depth());
    return maths::lerp(before, std::min(before, channel.level - channel.bed_depth()), channel.half / channel.drawn);
  });
}

}  // namespace esker::drawn
