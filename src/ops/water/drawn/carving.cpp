#include "ops/water/drawn/carving.h"

#include "engine/drawn_water.h"
#include "ops/water/drawn/section.h"

namespace esker::drawn {
namespace {

// A thinner river would cover a coarse map with water that is not there.
constexpr double kLeastShown = 1.0 / 40;
// Metres. Water is never shallower, so that rounding leaves it wet.
constexpr double kFilm = 0.02;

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

struct Sample {
  double beneath = 0;
  double given = 0;  // What the next stage starts from.
  double ground = 0;
  Roughness rough;
  Channel channel;
  const Lake* lake = nullptr;  // The nearest.
  double ashore = HUGE_VAL;    // Metres from that; negative in it.
};

class Carver {
 public:
  Carver(const Design& design, const Block& block)
      : design_(design), block_(block), cell_(block.grid.ground_spacing()), unused_(block.out.window) {}

  double cell() const { return cell_; }

  // Calls visit(waterway, spots) for the samples near any.
  void each_spots(auto visit) const {
    shapes::for_each_patch({block_.grid, unused_.view()}, [&](const shapes::Patch& patch) {
      for (const Waterway& waterway : design_.waterways) {
        waterway.plot.each_spots(patch, block_.out.window, waterway.bounds.grown(4 * cell_),
                                 [&](const Spots& spots) { visit(waterway, spots); });
      }
    });
  }

  void find_channels(const Course& course, const Spots& spots, auto channel_of) const {
    const double least = 0.75 * cell_;
    // Erosion must find a river on its coarsest level, however narrow it is.
    const bool is_kept = block_.output == DrawnWater::kFloor && 4 * cell_ < length(course.channel.bounds().size());
    course.channel.each_near(spots.box.grown(2.5 * least), [&](const Stroke& stroke) {
      if (stroke.to.half < kLeastShown * least && !is_kept) return;
      for (std::size_t k = 0; k < spots.count; ++k) {
        const Abreast at(stroke, spots.at[k]);
        const double half = at(&Station::half);
        const double drawn = std::max(half, least);
        Channel& channel = channel_of(spots.sample[k]);
        if (at.distance - drawn >= channel.inland) continue;
        const Channel own{at.distance - drawn,
                          drawn,
                          half,
                          at(&Station::level),
                          at(&Station::depth),
                          at(&Station::bank),
                          at(&Station::area),
                          stroke.from.afloat && stroke.to.afloat};
        if (own.inland < own.bank_width()) channel = own;
      }
    });
  }

  // Metres from a lake's shore within which its rim is sure to hold it, on this grid.
  double rim_of(const Lake& lake) const {
    return std::max(0.5 * lake.beach, std::min(1.5 * cell_, lake.shore.girth()));
  }

  void find_lake(const Lake& lake, const Spots& spots, auto visit) const {
    const double reach = 2 * rim_of(lake);
    if (!lake.shore.bounds().grown(reach).meets(spots.box)) return;
    std::array<double, Spots::kSide * Spots::kSide> inland{};
    lake.shore.inland(spots, inland);
    for (std::size_t k = 0; k < spots.count; ++k) {
      if (inland[k] < reach) visit(spots.sample[k], inland[k]);
    }
  }

 private:
  const Design& design_;
  const Block& block_;
  double cell_;
  Scratch unused_;
};

void raise_floors(const Strokes& strokes, const Spots& spots, std::span<Sample> samples) {
  strokes.each_near(spots.box, [&](const Stroke& stroke) {
    if (stroke.from.spread == 0 && stroke.to.spread == 0) return;
    for (std::size_t k = 0; k < spots.count; ++k) {
      Sample& sample = samples[spots.sample[k]];
      sample.ground = std::max(sample.ground, Abreast(stroke, spots.at[k]).raised(sample.given, sample.rough));
    }
  });
}

void cut_valleys(const Strokes& strokes, const Spots& spots, std::span<Sample> samples) {
  double highest = -HUGE_VAL;
  for (std::size_t k = 0; k < spots.count; ++k) highest = std::max(highest, samples[spots.sample[k]].ground);
  const Vec2 middle = spots.box.centre().ground();
  const double radius = 0.501 * length(spots.box.size());
  strokes.each_near(spots.box, [&](const Stroke& stroke) {
    const auto& [from, to] = stroke;
    const double sway = from.floor == 0 ? std::min(kRavineSway, 0.15 * from.reach) : 0;
    const double swing = std::min(4.0, from.reach / 150);  // Times that, by the broad noise.
    const Vec2 aside = left_of(unit_of(to.at - from.at)) * sway;
    const double nearest = length(middle - stroke.position(stroke.share_at(middle))) - radius - sway * (1 + swing);
    if (nearest > std::max(from.reach, to.reach)) return;
    if (lowest_wall(stroke, nearest) > highest) return;
    highest = -HUGE_VAL;
    for (std::size_t k = 0; k < spots.count; ++k) {
      Sample& sample = samples[spots.sample[k]];
      const Abreast at(stroke, spots.at[k] + aside * (sample.rough.fine + swing * sample.rough.broad));
      sample.ground = std::min(sample.ground, at.lowered(sample.given, sample.rough));
      highest = std::max(highest, sample.ground);
    }
  });
}

double lake_depth(const Sample& sample) {
  const Lake& lake = *sample.lake;
  const double offshore = -sample.ashore / lake.shore.girth();
  const double share =
      maths::smoothstep(0.12 + 1.45 * offshore * (1 + 0.35 * sample.rough.broad)) - maths::smoothstep(0.12);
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
  std::vector<Sample> samples;
  const auto start = [&] {
    const Scratch broad = noises.broad.over(block);
    const Scratch fine = noises.fine.over(block);
    samples.reserve(block.out.window.samples());
    for (Index r = 0; r < block.height(); ++r) {
      for (Index c = 0; c < block.width(); ++c) {
        samples.push_back({block.input(c, r),
                           block.input(c, r),
                           block.input(c, r),
                           {std::clamp(broad.view()(c, r), -1.0F, 1.0F), std::clamp(fine.view()(c, r), -1.0F, 1.0F)}});
      }
    }
  };
  const bool shapes = block.output == DrawnWater::kGround;  // The others need only the water's own edge.
  carver.each_spots([&](const Waterway& waterway, const Spots& spots) {
    if (samples.empty()) start();
    if (shapes) {
      for (const Strokes* strokes : {&waterway.valleys, &waterway.ravines}) raise_floors(*strokes, spots, samples);
    }
    for (const Course& course : waterway.courses) {
      if (course.kind == Course::Kind::feeder) continue;
      carver.find_channels(course, spots, [&](Index i) -> Channel& { return samples[i].channel; });
    }
    for (const Lake& lake : waterway.lakes) {
      carver.find_lake(lake, spots, [&](Index i, double inland) {
        if (inland < samples[i].ashore) std::tie(samples[i].lake, samples[i].ashore) = std::pair(&lake, inland);
      });
    }
  });
  if (shapes && !samples.empty()) {
    for (Sample& sample : samples) sample.given = sample.ground;
    carver.each_spots([&](const Waterway& waterway, const Spots& spots) {
      for (const Strokes* strokes : {&waterway.valleys, &waterway.ravines}) cut_valleys(*strokes, spots, samples);
    });
  }
  if (samples.empty()) return shapes ? copy(block.input, block.out) : fill(block.out, 0);
  block.generate([&](Index c, Index r) { return output_of(samples[r * block.width() + c], carver, block.output); });
}

// An estimate. A crease may lie between two samples, and so may a whole valley.
void bound_error(const Design& design, const Block& block) {
  const Carver carver(design, block);
  const double cell = carver.cell();
  std::vector<double> unshown(block.out.window.samples());
  carver.each_spots([&](const Waterway& waterway, const Spots& spots) {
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
  carver.each_spots([&](const Waterway& waterway, const Spots& spots) {
    for (const Course& course : waterway.courses) {
      if (course.kind != Course::Kind::drawn || course.sketch != sketch) continue;
      carver.find_channels(course, spots, [&](Index i) -> Channel& { return channels[i]; });
    }
    for (const Lake& lake : waterway.lakes) {
      if (lake.sketch != sketch) continue;
      carver.find_lake(lake, spots,
                       [&](Index i, double inland) { channels[i].inland = std::min(channels[i].inland, inland); });
    }
  });
  block.generate([&](Index c, Index r) { return channels[r * block.width() + c].inland < 0 ? 1 : 0; });
}

void carve_feeders(const Design& design, double least_area, const Block& block) {
  const Carver carver(design, block);
  std::vector<Channel> channels;
  carver.each_spots([&](const Waterway& waterway, const Spots& spots) {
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
