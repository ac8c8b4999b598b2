// Each dune is a smooth body, cut by a slip face that falls to its toe at the angle of repose. Smaller dunes are added
// to the body before the cut, which is what makes a brink sinuous.
#include "ops/cover/erg.h"

namespace esker::ops::cover {
namespace {

constexpr double kSmallestSpacing = 12;  // Metres. Wind makes no smaller dune.
constexpr double kRiderRatio = 5.5;      // Of a dune's spacing to that of those on its back.
constexpr std::size_t kMostTrains = 4;
constexpr double kRepulsion = 1.15;    // Spacings within which star dunes push each other away,
constexpr double kLongestPush = 0.25;  // and by which one step may move them.
constexpr double kWindward = 0.42;     // The gradient of the side of a crest that is not its slip face.
constexpr double kGentlest = 0.36;     // The least fall of an arm's side.
constexpr double kMeanHeight = 0.35;   // Of a train of ridges, as a share of its crests'.

// The fall along `way` that brings ground with this rise to a gradient, by default that of repose.
double slip(Vec2 rise, Vec2 way, double gradient = Erg::kRepose) {
  const double aside = cross(rise, way);
  const double fall = std::sqrt(std::max(gradient * gradient - aside * aside, 0.0));
  return std::max(fall + dot(rise, way), 0.15);
}

Sloped smoothstep(Sloped t) {
  const double within = std::clamp(t.value, 0.0, 1.0);
  return {maths::smoothstep(within), t.rise * (6 * within * (1 - within))};
}

// What stands above 0, with a foot that is rounded over `width`.
Sloped above_zero(Sloped x, double width) {
  if (x.value <= 0) return {};
  const double share = x.value / (x.value + width);
  return {x.value * share, x.rise * (share * (2 - share))};
}

// |x|, but smooth at 0.
Sloped rounded_size(Sloped x) {
  const double size = std::sqrt(x.value * x.value + 0.09);
  return {size, x.rise * (x.value / size)};
}

double shown(double spacing, double cell) {
  return ramp(spacing / cell, Erg::kSamplesToShow.low, Erg::kSamplesToShow.high);
}

double swell_length(const Erg::Keys& keys) { return (keys.type == DuneType::star ? 0.33 : 0.62) * keys.spacing; }

// A star dune's ridge, which wanders as it falls.
struct Arm {
  Vec2 root;  // Metres from the dune's site.
  Vec2 way;
  double length = 1;
  double height = 0;  // At its root.
  double sway = 0;    // Metres.
  double waves = 1;   // Along its length.
  double start = 0;   // Turns.
  double hand = 1;    // 1 if its slip face is on the left, or else -1.

  Sloped crest(double along) const {
    const double left = 1 - along / length;
    return {height * left * (0.8 + 0.2 * left), way * (-height * (0.8 + 0.4 * left) / length)};
  }
  // Metres to the left, and their change for each metre along.
  Vec2 swing(double along) const {
    const Vec2 wave = rough_direction(start + waves * along / length);
    const double grown = along / length;
    return Vec2{grown * wave.y, (wave.y + grown * 2 * maths::kPi * waves * wave.x) / length} * sway;
  }
};

// The mound that a star dune's arms stand on.
struct Plinth {
  double radius = 1;
  double height = 0;
  Vec2 chain;  // It is `stretch` times as long this way as it is wide.
  double stretch = 1;

  Sloped at(Vec2 offset) const {
    const double scale = 1 / (radius * radius);
    const Vec2 squeezed = offset + Vec2{-chain.y, chain.x} * (cross(chain, offset) * (stretch * stretch - 1));
    const Sloped within{1 - dot(squeezed, offset) * scale, squeezed * (-2 * scale)};
    const Sloped bell = within.value > 0 ? within * within : Sloped();
    return bell * (bell + 0.1) * height;
  }
};

}  // namespace

// The dunes in one window.
class Erg::Piece {
 public:
  Piece(const Erg& erg, const Grid& grid, const Window& window, std::span<const Bed> beds)
      : erg_(erg),
        grid_(grid),
        window_(window),
        beds_(beds),
        cell_(grid.ground_spacing()),
        greatness_(ramp(erg.keys_.spacing, 100, 1800)) {
    const bool ridges = erg.keys_.type == DuneType::transverse || erg.keys_.type == DuneType::linear;
    for (const Train& train : erg.trains_) {
      Waves& waves = waves_.emplace_back(Waves{.shown = shown(train.spacing, cell_)});
      if (waves.shown == 0 || (waves_.size() == 1 && !ridges)) continue;
      waves.crests = train.crests.over(grid, window, erg.districts_);
      waves.bends = train.bends.over(grid, window, erg.districts_);
    }
    if (waves_[0].shown > 0) swells_ = erg.swells_.over(grid, window, erg.districts_);
  }

  std::vector<double> heights() const {
    const DuneType type = erg_.keys_.type;
    std::vector<double> heights(window_.samples());
    if (waves_[0].shown > 0 && type == DuneType::barchan) add_barchans(heights);
    if (waves_[0].shown > 0 && type == DuneType::star) add_stars(heights);
    for (Index i = 0; i < window_.samples(); ++i) {
      const Bed& bed = beds_[i];
      if (waves_[0].shown > 0 && type == DuneType::linear) heights[i] = linear(i);
      if (waves_[0].shown > 0 && type == DuneType::transverse) {
        // Low spurs link megadunes across their corridors.
        const double tall = 0.3 * greatness_ * erg_.keys_.height * bed.vigour;
        const Sloped spurs = above_zero(swell(i) * 0.45 + 2.2 * (bed.cover - 0.55), 0.4) * tall;
        heights[i] = spurs.value + transverse(0, i, bed.rise + spurs.rise, bed.vigour, 0.6 * (1 - bed.cover));
      }
      const double mean = (type == DuneType::barchan ? 0.3 : 1) * kMeanHeight * erg_.keys_.height;
      heights[i] = maths::lerp(mean * bed.vigour * bed.cover, heights[i], waves_[0].shown);
    }
    return heights;
  }

 private:
  struct Waves {
    double shown = 0;
    std::vector<Phasor::Sum> crests;
    std::vector<Phasor::Sum> bends;
  };

  // About -1 to 1.
  Sloped swell(Index i) const { return swells_[i].real * shown(swell_length(erg_.keys_), cell_); }

  // A face that is narrower than a cell or two would show as a staircase.
  double widened(double fall, double height) const {
    return fall / std::sqrt(1 + maths::square(maths::square(1.1 * cell_ * fall / height)));
  }
  double cut(double body, double face) const { return smooth_min(body, face, std::min(body, 0.4 * cell_)); }

  // The smaller dunes on `depth` metres of sand with this rise.
  double riders(std::size_t k, Index i, Vec2 rise, double depth) const {
    if (k >= waves_.size() || depth <= 0) return 0;
    const double height = erg_.trains_[k].height;
    // They gather in patches, and give way where the slope nears its limit.
    const std::vector<Phasor::Sum>& patches = waves_[k - 1].bends;
    const double patch = patches.empty() ? 1 : 0.15 + 0.85 * ramp(patches[i].real.value, -0.7, 0.4);
    const double vigour = patch * depth / (depth + 1.2 * height) * ramp(dot(rise, rise), 0.25, 0.03);
    const double mean = kMeanHeight * height * vigour;
    if (waves_[k].shown == 0 || vigour == 0) return mean;
    return maths::lerp(mean, transverse(k, i, rise, vigour, 0.05), waves_[k].shown);
  }

  // `bare` is the share of the height that is taken off the foot.
  double transverse(std::size_t k, Index i, Vec2 rise, double vigour, double bare) const {
    const Train& train = erg_.trains_[k];
    const Phasor::Sum& crests = waves_[k].crests[i];
    const double great = k == 0 ? greatness_ : 0;
    // Rounded bays meet in horns that point downwind.
    const Phasor::Sum& bends = waves_[k].bends[i];
    const Sloped bend =
        bends.real * (0.6 + 0.15 * great) + (rounded_size(bends.imaginary) + -0.5) * (1.3 - 0.8 * great);
    Sloped phase = crests.phase() + bend * 0.2 + swell(i) * (0.022 * great);
    phase.value -= std::floor(phase.value);  // 0 at one toe, and 1 at the next downwind.
    // A crest is tallest where it lags, since a taller dune moves more slowly.
    const Sloped stature = crests.strength() * ((smoothstep(bend * 0.45 + 0.5) + -0.5) * (0.65 - 0.3 * great) + 0.97);
    Sloped back = smoothstep(phase * 0.9 + 0.16) + -maths::smoothstep(0.16);
    if (k == 0) {
      // A megadune rolls over before its brink, and has a slip face only where it is tall.
      const Sloped lee =
          smoothstep(phase * 2.6 + -1.7) * (smoothstep(bend * -0.5 + swell(i) * -0.3 + 0.6) * 0.55 + 0.4);
      back = back * (phase * (0.45 * great) + (1 - 0.35 * great));
      back = back * (lee * -great + 1) * (1 + 0.5 * great) + swell(i) * smoothstep(phase * 2.5) * 0.075;
    }
    const Sloped body =
        above_zero(back * stature + -bare, 0.04 + 0.2 * great) * (vigour * train.height / (1 - 0.6 * bare));
    if (body.value <= 0) return 0;
    const double pace = std::sqrt(dot(phase.rise, phase.rise) + maths::square(0.1 / train.spacing));
    const double face = widened(slip(rise, phase.rise * (1 / pace)), train.height) * (1 - phase.value) / pace;
    return cut(body.value + riders(k + 1, i, rise + body.rise, body.value), face);
  }

  // A broad plinth under a sharp crest that meanders. Two winds take turns, so its slip face changes sides.
  double linear(Index i) const {
    const Train& train = erg_.trains_[0];
    const Bed& bed = beds_[i];
    const Phasor::Sum& crests = waves_[0].crests[i];
    const Phasor::Sum& bends = waves_[0].bends[i];
    Sloped phase = crests.phase() + bends.imaginary * 0.015;
    phase.value -= std::round(phase.value);  // 0 on the ridge.
    const Sloped stature = crests.strength() * (train.height * bed.vigour);
    const Sloped aside = phase * ((phase.value < 0 ? 1 : -1) / (0.25 + 0.25 * bed.cover));
    const Sloped mound = smoothstep(aside + 1);
    const Sloped plinth = mound * stature * (swell(i) * 0.12 + 0.55);
    const double crest = stature.value * crests.strength().value * (0.62 + 0.1 * bends.imaginary.value);
    phase = phase + bends.real * 0.05;
    const double pace = std::sqrt(dot(phase.rise, phase.rise) + maths::square(0.1 / train.spacing));
    const double side = phase.value < 0 ? -1 : 1;
    const double gradient = maths::lerp(kWindward, kRepose, ramp(side * bends.real.value, -0.9, -0.05));
    const double fall = widened(slip(bed.rise, phase.rise * (side / pace), gradient), train.height);
    const double away = std::sqrt(maths::square(phase.value / pace) + maths::square(0.4 * cell_));
    const double body = plinth.value + riders(1, i, bed.rise + plinth.rise, plinth.value);
    const double face = 0.55 * stature.value + crest - fall * away;
    return maths::lerp(body, smooth_max(body, face, 0.5 * crest), ramp(mound.value, 0, 0.3));
  }

  // One step of mutual repulsion, which evens the sites out.
  static void spread(std::vector<Sites::Site>& sites, double spacing) {
    const std::vector<Sites::Site> before = sites;
    const double range = kRepulsion * spacing;
    for (Sites::Site& site : sites) {
      Vec3 push;
      for (const Sites::Site& other : before) {
        const Vec3 way = site.position - other.position;
        const double squared = dot(way, way);
        if (squared > 0 && squared < range * range) push = push + way * (0.45 * (range / std::sqrt(squared) - 1));
      }
      site.position = site.position + push * (1 / std::max(length(push) / (kLongestPush * spacing), 1.0));
    }
  }

  // Calls visit(near, site, manner, draws) for each dune within `reach`. Those that are too far off for all their
  // neighbours to be known are also too far to be pushed within it.
  void each_dune(double reach, int spreadings, auto visit) const {
    const double spacing = erg_.keys_.spacing;
    const double margin = spreadings * (kRepulsion + 2 * kLongestPush) * spacing;
    erg_.sites_.each_vicinity(grid_, window_, reach + margin, [&](const Sites::Vicinity& near) {
      std::vector<Sites::Site> sites(near.sites().begin(), near.sites().end());
      const std::vector<Districts::Manner> manners = erg_.districts_.at(sites);
      for (int step = 0; step < spreadings; ++step) spread(sites, spacing);
      for (std::size_t n = 0; n < sites.size(); ++n) visit(near, sites[n], manners[n], Draws(sites[n].id));
    });
  }

  // A dome that is bent downwind, less a bay whose shore is the slip face.
  void add_barchans(std::vector<double>& heights) const {
    const double spacing = erg_.keys_.spacing;
    constexpr double kReach = 2.1;  // Half-widths.
    const auto add = [&](const Sites::Vicinity& near, const Sites::Site& site, Districts::Manner manner, Draws draws) {
      const double size = manner.size * (0.35 + 0.8 * maths::square(draws.between(0.15, 1)));
      const double half_width = 0.48 * spacing * size;
      const double height = erg_.keys_.height * size * draws.between(0.95, 1.25);
      const Vec2 way = turned_by(manner.wind, rough_direction(draws.within(0.02)));
      const Vec2 left{-way.y, way.x};
      const double skew = draws.within(0.25);  // One horn is longer.
      const double stretch = draws.between(0.95, 1.25);
      const double bay = draws.between(0.36, 0.52);
      const Vec2 horn = rough_direction(draws.between(0.04, 0.08));
      const double toe = -0.05 + height / kRepose / half_width;
      const double scarcity = draws.between(-0.2, 0.6);
      near.each_sample(site, kReach * half_width, [&](Index c, Index r, Vec2 offset) {
        const Index i = r * window_.width + c;
        const Bed& bed = beds_[i];
        const Sloped v{dot(offset, left) / half_width, left * (1 / half_width)};
        const Sloped u{dot(offset, way) / half_width, way * (1 / half_width)};
        const Sloped bent = (u + v * (v * -0.7 + skew) + swell(i) * 0.06 + 0.1) * (1 / stretch);
        const Sloped dome = above_zero((bent * bent + v * v) * -1 + 1, 0.6);
        if (dome.value <= 0) return;
        const Sloped body = dome * (1.6 * height * bed.vigour * ramp(bed.cover - scarcity, 0, 0.2));
        const Vec2 from{u.value - toe - bay, std::abs(v.value)};
        const bool beside = dot(from, horn) > 0;
        const double apart = beside ? cross(horn, from) : length(from);
        if (apart <= bay) return;
        const Vec2 inward = beside ? Vec2{horn.y, -horn.x} : from * (-1 / apart);
        const double fall =
            widened(slip(bed.rise, way * inward.x + left * (v.value < 0 ? -inward.y : inward.y)), height);
        const double back = body.value + 0.4 * riders(1, i, bed.rise + body.rise, body.value);
        heights[i] = std::max(heights[i], cut(back, fall * (apart - bay) * half_width));
      });
    };
    each_dune(kReach * 0.48 * spacing * 1.56, 0, add);
  }

  // Three or four arms from a summit, each with up to two branches.
  static void add_arms(std::vector<Arm>& arms, Vec2 summit, double radius, double height, Vec2 wind, Draws& draws) {
    const int count = int(draws.between(3, 5));
    const double first = draws.within(0.1);
    const auto arm = [&](Vec2 root, Vec2 way, double length, double top) {
      return Arm{summit + root,
                 way,
                 length,
                 top,
                 length * draws.between(0.08, 0.16),
                 draws.between(0.9, 1.7),
                 draws.between(0, 1),
                 draws.between(0, 1) < 0.7 ? 1.0 : -1.0};
    };
    for (int n = 0; n < count; ++n) {
      const Vec2 way = turned_by(wind, rough_direction(first + (n + draws.within(0.2)) / count));
      const double length = radius * draws.between(0.7, 1) * (0.7 + 0.3 * std::abs(cross(way, wind)));
      const Arm main = arms.emplace_back(arm({}, way, length, height));
      for (const double hand : {-1, 1}) {
        if (draws.between(0, 1) < 0.35) continue;
        const double along = length * draws.between(0.2, 0.65);
        const Vec2 off = turned_by(way, rough_direction(hand * draws.between(0.13, 0.24)));
        const Vec2 root = way * along + Vec2{-way.y, way.x} * main.swing(along).x;
        const double reach = radius * draws.between(0.35, 0.65);
        arms.push_back(arm(root, off, reach, main.crest(along).value * draws.between(0.7, 0.95)));
      }
    }
  }

  // How far an arm stands above the plinth, which is `under` metres high at the place.
  double on_arm(const Arm& arm, const Plinth& plinth, Vec2 offset, double under, const Bed& bed) const {
    const double along = dot(offset - arm.root, arm.way);
    const double straight = cross(arm.way, offset - arm.root);
    const double least_drop = kGentlest * std::max(std::abs(straight) - arm.sway, -along);
    if (along >= arm.length || least_drop >= 1.5 * arm.height + 1.1 * plinth.height - under) return 0;
    // The bend in the crest at the root is rounded off to each side, or it would show as a straight crease.
    const double on = smooth_max(along, 0, 1.5 * std::abs(straight));
    if (on >= arm.length) return 0;
    const Sloped relief = arm.crest(on);
    const Sloped base = plinth.at(arm.root + arm.way * on);
    const Vec2 rise = bed.rise + (relief.rise + arm.way * dot(base.rise, arm.way)) * bed.vigour;
    const Vec2 swing = arm.swing(on);
    const double aside = straight - swing.x;
    const Vec2 normal = (Vec2{-arm.way.y, arm.way.x} - arm.way * swing.y) * (aside < 0 ? -1 : 1);
    const double stretch = length(normal);
    const double gradient = aside * arm.hand > 0 ? kRepose : kWindward;
    const double fall = std::max(slip(rise, normal * (1 / stretch), gradient) / stretch, kGentlest);
    const double drop = length(Vec3{fall * aside, kRepose * std::min(along, 0.0), 0.25 * cell_});
    const double lift =
        smooth_max((relief.value + base.value - under) * bed.vigour - drop, 0, 0.5 * relief.value * bed.vigour);
    return lift * ramp(on / arm.length, 1, 0.85);
  }

  // Arms stand on a plinth, and smaller dunes lie between them.
  void add_stars(std::vector<double>& heights) const {
    const double spacing = erg_.keys_.spacing;
    constexpr double kReach = 1.3;  // Radii.
    std::vector<Sloped> plinths(heights.size());
    const auto add = [&](const Sites::Vicinity& near, const Sites::Site& site, Districts::Manner manner, Draws draws) {
      const double size = manner.size * draws.between(0.6, 1.15);
      const double radius = 0.56 * spacing * size;
      const double height = erg_.keys_.height * (0.25 + 0.75 * size) * draws.between(0.85, 1.1);
      // Many have a lesser summit or two, in a line across the wind.
      const Vec2 chain = turned_by(manner.wind, rough_direction(0.2 + draws.within(0.06)));
      const double stretch = draws.between(1, 1.5);
      const Plinth plinth{kReach * radius, 0.44 * height, chain, stretch};
      std::vector<Arm> arms;
      const auto grow = [&] {
        add_arms(arms, {}, radius, 0.7 * height, manner.wind, draws);
        for (const double end : {-1, 1}) {
          if (draws.between(1, 1.6) > stretch) continue;
          const Vec2 way = turned_by(chain, rough_direction(draws.within(0.07)));
          const Vec2 summit = way * (end * radius * draws.between(0.3, 0.55));
          add_arms(arms, summit, 0.65 * radius, height * draws.between(0.4, 0.6), manner.wind, draws);
        }
      };
      near.each_sample(site, kReach * radius, [&](Index c, Index r, Vec2 offset) {
        const Index i = r * window_.width + c;
        const Bed& bed = beds_[i];
        if (bed.vigour == 0) return;
        if (arms.empty()) grow();
        const Sloped under = plinth.at(offset);
        plinths[i] = plinths[i] + under * bed.vigour;
        const double edge = ramp(dot(offset, offset) / maths::square(plinth.radius), 1, 0.75);
        for (const Arm& arm : arms) {
          const double lift = edge * on_arm(arm, plinth, offset, under.value, bed);
          heights[i] = smooth_max(heights[i], lift, 0.15 * std::min(heights[i], lift));
        }
      });
    };
    each_dune(kReach * 0.56 * spacing * 1.56, 2, add);
    for (Index i = 0; i < window_.samples(); ++i) {
      const Bed& bed = beds_[i];
      const Sloped sheet =
          above_zero(swell(i) * 0.4 + (bed.cover - 0.4), 0.3) * (0.09 * erg_.keys_.height * bed.vigour);
      const Sloped lumps = plinths[i] * above_zero(swell(i) + 0.8, 0.4) * 0.3 + sheet;
      const Sloped body = plinths[i] + lumps;
      const double between = lumps.value + riders(1, i, bed.rise + body.rise, body.value);
      // The arms bury the lumps and the smaller dunes.
      const double arm = heights[i];
      heights[i] = plinths[i].value + smooth_max(arm, between, 0.5 * arm);
    }
  }

  const Erg& erg_;
  const Grid& grid_;
  Window window_;
  std::span<const Bed> beds_;
  double cell_;
  double greatness_;  // 0 for plain dunes, and 1 for megadunes.
  std::vector<Phasor::Sum> swells_;
  std::vector<Waves> waves_;  // One for each train.
};

// 7 m at 100 m apart, and 105 m at 2.5 km, as in the Taklamakan.
double Erg::usual_height(double spacing) { return std::min(0.16 * maths::pow(spacing, 0.83), 0.085 * spacing); }

Erg::Erg(const Setting& setting, const Keys& keys, const Wind& wind)
    : keys_(keys),
      districts_(setting, wind, keys.spacing),
      swells_(setting, {swell_length(keys), 62, keys.type == DuneType::star ? 90.0 : 40.0, {0.9, 1.3}},
              mix(setting.seed, -2)),
      sites_(setting, keys.spacing, mix(setting.seed, -1)) {
  double spacing = keys.spacing;
  for (std::size_t k = 0; k < kMostTrains && (k == 0 || spacing >= kSmallestSpacing); ++k) {
    // Smaller dunes answer to the season's wind, and so cross the larger at a slant.
    const double heading = std::array{0.0, 38.0, -12.0, 15.0}.at(k);
    Phasor::Keys crests{spacing, heading, 22, {1.9, 2.6}};
    Phasor::Keys bends{2.8 * spacing, heading + 90, 50, {0.8, 0.6}};
    if (k == 0 && keys.type == DuneType::linear) {
      crests = {spacing, 90, 5, {2.4, 8}};
      bends = {0.85 * spacing, 0, 45, {1.1, 1}};
    }
    trains_.push_back({spacing, k == 0 ? keys.height : usual_height(spacing),
                       Phasor(setting, crests, mix(setting.seed, k, 0)),
                       Phasor(setting, bends, mix(setting.seed, k, 1))});
    spacing /= kRiderRatio;
  }
}

std::vector<double> Erg::over(const Grid& grid, const Window& window, std::span<const Bed> beds) const {
  return Piece(*this, grid, window, beds).heights();
}

double Erg::error_bound(double cell) const {
  double faded = 0;
  for (const Train& train : trains_) faded += (1 - shown(train.spacing, cell)) * train.height;
  return std::min(faded + kRepose * cell, 2.2 * keys_.height);
}

}  // namespace esker::ops::cover
