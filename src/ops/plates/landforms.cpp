#include "ops/plates/landforms.h"

#include "core/maths.h"

namespace esker::ops::tectonics {
namespace {

using maths::smoothstep;
using Offset = Border::Offset;

double rise(double x, double from, double to) { return smoothstep((x - from) / (to - from)); }

// A draw from 0 to 1 for each whole number, with `sharpness` times as steep a smooth step between them.
double stepped(Hash seed, double x, double sharpness = 1) {
  const double whole = std::floor(x);
  return maths::lerp(unit(mix(seed, Index(whole))), unit(mix(seed, Index(whole) + 1)),
                     smoothstep((x - whole - 0.5) * sharpness + 0.5));
}

// Where two ranges cross they are little higher than one.
void join(double& sum, double more) {
  if (more > 0) sum = std::sqrt(std::sqrt(maths::square(sum * sum) + maths::square(more * more)));
}

// Folds and thrust sheets, from 0 to 1, that run along a range and now and then give out.
double strike_ridges(const Border& border, double across, const Whims& whims) {
  return stepped(border.seed, across / 48 + 1.2 * whims.height + 1.5 * whims.blocks + 0.5 * whims.knots);
}

// A border is bowed toward the plate that sinks, in one arc or several.
double bowed(const Border& border, const Offset& at, double depth) {
  const double length = 2 * kRadius * border.half.y;
  const double arcs = std::ceil(length / 3200);
  const double phase = std::clamp(at.along / length + 0.5, 0.0, 1.0) * arcs;
  const double share = phase - std::floor(phase);
  return at.across + depth * length / arcs * 4 * share * (1 - share);
}

void add_ridge(const Border& border, const Offset& at, Landforms& sum) {
  constexpr double kLongestStep = 330;
  const double past = std::max(at.past, 0.0);
  const double opening = 900 + 1300 * unit(border.seed);
  sum.crust -= 0.85 * bump_of_square((at.across * at.across + 2.25 * past * past) / (opening * opening));
  const double rate = 12 + 22 * border.speed;  // Kilometres in a million years.
  if (std::max(std::abs(at.across) - kLongestStep / 2, past) > sum.age * rate) return;
  // Transform faults cut the ridge into pieces, and leave their steps in the floor on each side.
  const double across = at.across + kLongestStep * (stepped(border.seed, at.along / 420, 9) - 0.5);
  sum.age = std::min(sum.age, length(Vec2{across, past}) / rate);
}

void add_rift(const Offset& at, const Whims& whims, Landforms& sum) {
  const double present = rise(at.past, 250, -250);
  const double across = at.across + 45 * whims.knots + 130 * whims.height;
  const double shoulders = present * (1300 + 900 * whims.width);
  join(sum.ranges, shoulders * bump(across / 650) * (0.6 + 0.4 * bump(across / 170)));
  join(sum.rugged, 0.6 * shoulders * bump(across / 200));
  sum.trough += shoulders * (0.95 + 0.7 * whims.knots) * bump(across / 55);
  sum.crust += 0.3 * present * bump(across / 900);
}

void add_subduction(const Border& border, const Offset& at, const Whims& whims, Landforms& sum) {
  const double present = rise(at.past, 300, -200);
  if (present == 0) return;
  const double x = bowed(border, at, border.under_continent ? 0.05 : 0.16);
  const double arc = (3300 + 1700 * whims.height + 2600 * whims.knots + 1800 * whims.blocks) * bump((x - 190) / 125);
  const double back_arc = (1200 + 2000 * whims.blocks) * bump((x - 430) / 500);
  const double trench = (2700 + 1500 * whims.width) * (0.7 * bump(x / 65) + 0.3 * bump((x + 20) / 150));
  sum.arcs += present * (arc + back_arc + 300 * bump((x + 260) / 220) - trench * (0.5 + border.speed / 2));
  const double shore = x + 130 * whims.blocks + 120 * whims.height;
  const double sunk = rise(std::min(shore, x), 220, -30) * rise(x, -1300, -250);
  // Some margins are thick, and behind others a sea has opened.
  const double grown = border.under_continent ? rise(shore, 0, 300) * rise(x, 1500, 400) : 0;
  const double opened = border.under_continent ? rise(whims.width, -0.15, -0.45) * bump((shore - 750) / 480) : 0;
  sum.crust += present * (0.42 * grown - 0.9 * sunk - 1.1 * opened);
  if (x < -100) return;

  // A cordillera: where it is wide, two chains with a plateau between them, and a broken upland behind.
  const double width = std::max(215 + 230 * whims.width + 110 * whims.height, 90.0);
  const double u = (shore - 130 - 0.8 * width) / width;
  const double height = present * border.speed * rise(x, -100, 50) *
                        std::clamp(3700 + 2300 * whims.width + 2900 * whims.height + 1500 * whims.blocks, 0.0, 5400.0);
  const double body = smoothstep(1.4 * bump(u));
  const double plateau = rise(width, 260, 350) * bump(u / 0.45);
  const double upland = present * 1500 * rise(whims.width, -0.1, 0.4) * bump((shore - 850) / 750);
  const double folds = body > 0 || upland > 0 ? strike_ridges(border, x, whims) : 0;
  const double broken = rise(whims.blocks, -0.1, 0.45);
  join(sum.ranges, height * 0.95 * body * (1 - (1 - plateau) * 0.5 * folds - 0.2 * plateau));
  join(sum.ranges, upland * (0.8 + broken * (1.1 - 0.8 * folds)));
  join(sum.rugged, 0.85 * height * bump(u / 1.1) * (1 - 0.65 * plateau));
  join(sum.rugged, upland * (0.3 + broken));
  sum.trough += 0.05 * height * bump((u - 1.5) / 0.9);
}

void add_collision(const Border& border, const Offset& at, const Whims& whims, Landforms& sum) {
  const double present = rise(at.past, 450, -450);
  const double x = bowed(border, at, 0.11) + 110 * whims.height + 70 * whims.blocks;
  sum.crust += 0.6 * present * bump((x - 300) / 1700);
  if (x < -520) return;
  const double height =
      present * (0.3 + 0.7 * border.speed) * std::min(4300 + 3000 * whims.width + 900 * whims.height, 4700.0);
  const double width = 230 + std::max(present * border.speed * (350 + 1500 * whims.width + 400 * whims.height), 0.0);
  const double far = x + 170 * whims.blocks;
  const double body = rise(x, -130, 110) * rise(far, width + 140, width - 160);
  const double front = bump((x - 70) / 190);
  const double back = bump((far - width + 90) / 170);
  const double edges = std::min(front + 0.7 * back, 1.0);
  const double folds = body > 0 ? strike_ridges(border, x, whims) - 0.5 : 0;
  // Ranges with basins between them carry the strain far into the plate.
  double beyond = bump((x - width - 450) / 800) * rise(x - width, 0, 200);
  if (beyond > 0) {
    beyond *= rise(stepped(border.seed, x / 190 + 2 * whims.height + whims.blocks) + whims.blocks, 0.45, 1.0);
  }
  join(sum.ranges, height * (body * (0.88 + 0.14 * whims.blocks + (0.12 + 0.3 * edges) * folds) + 0.2 * front +
                             0.5 * beyond + 0.2 * bump((x - width) / 900) * rise(x, -130, 110)));
  join(sum.rugged, height * (0.26 * body + 0.62 * edges + 0.5 * beyond));
  sum.trough += 0.07 * height * bump((x + 260) / 260);
}

}  // namespace

double Landforms::reach_of(const Border& border) {
  constexpr std::array<double, 5> kReaches{400, 5000, 1200, 2100, 3700};
  return kReaches.at(std::size_t(border.kind));
}

void Landforms::add(const Border& border, Vec3 place, const Whims& whims) {
  const Offset at = border.offset_of(place);
  if (border.kind == Border::Kind::ridge) return add_ridge(border, at, *this);
  if (at.past > 450 || std::abs(at.across) > reach_of(border)) return;
  if (border.kind == Border::Kind::rift) return add_rift(at, whims, *this);
  if (border.kind == Border::Kind::subduction) return add_subduction(border, at, whims, *this);
  if (border.kind == Border::Kind::collision) return add_collision(border, at, whims, *this);
  // A transform fault squeezes up narrow ranges where it bends.
  const double squeezed = rise(at.past, 200, -200) * rise(whims.height, -0.3, 0.6);
  const double range = 1900 * squeezed * bump((at.across + 40 * whims.knots) / 130);
  join(ranges, range);
  join(rugged, range);
  arcs += 0.5 * range - 1200 * rise(at.past, 100, -100) * rise(whims.blocks, -0.2, 0.4) * bump(at.across / 45);
}

void Landforms::add_suture(const Border& border, Vec3 place, const Whims& whims) {
  const Offset at = border.offset_of(place);
  if (at.past > 300 || std::abs(at.across) > 900) return;
  const double x = bowed(border, at, 0.08) + 110 * whims.height + 110 * whims.blocks;
  const double left =
      rise(at.past, 300, -400) * border.speed * (1000 - 1100 * whims.width + 1300 * whims.height + 900 * whims.blocks);
  const double height = std::max(left, 0.0) * bump(x / (290 - 110 * whims.width));
  if (height == 0) return;
  join(ranges, height * (1 - 0.45 * strike_ridges(border, x, whims)));
  join(rugged, 0.9 * height);
}

void Strike::add(const Border& border, Vec3 place, bool is_suture) {
  const Offset at = border.offset_of(place);
  const auto weighed = [&](double apart) { return is_suture ? 400 + 2 * apart : apart; };
  if (weighed(std::max(std::abs(at.across), at.past)) >= next_) return;
  const double away = weighed(length(Vec2{at.across, std::max(at.past, 0.0)}));
  next_ = std::min(next_, std::max(away, nearest_));
  if (away >= nearest_) return;
  nearest_ = away;
  at_ = {bowed(border, at, 0.07) + 20000 * unit(border.seed), at.along};
}

double Strike::clarity() const { return rise(next_ - nearest_, 110, 260); }

double Landforms::ocean_depth() const {
  const double young = 350 * std::sqrt(age);
  return 2350 + young / std::sqrt(std::sqrt(1 + maths::square(maths::square(young / 3900))));
}

}  // namespace esker::ops::tectonics
