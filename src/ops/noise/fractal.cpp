#include "ops/noise/fractal.h"

#include "core/maths.h"

namespace esker::noise {
namespace {

// An octave is whole where its cells are this many samples wide, and gone at half that. Creases need more.
constexpr double kSamplesForWhole = 3;
constexpr double kSamplesForWholeCreases = 5;
// A float could not show an octave so much fainter than the first.
constexpr double kFaintest = 0x1p-40;
// On a planet, knots are at least this many samples apart.
constexpr double kSamplesAKnot = 6;

// A rotation that leaves no plane of the lattices along the parallels, or level at a pole.
constexpr Frame kTilt{
    {{-23.0 / 49, 36.0 / 49, 24.0 / 49}, {36.0 / 49, 31.0 / 49, -12.0 / 49}, {-24.0 / 49, 12.0 / 49, -41.0 / 49}}};

// Each lattice has a hashed shift of its own, or all would be zero together where their points coincide.
// With a period, the cells in it become a multiple of `multiple`.
Axis axis_for(double frequency, double period, double multiple, Hash seed) {
  if (period == 0) return {frequency, unit(seed), 0};
  const double cells = std::max(1.0, std::round(period * frequency / multiple)) * multiple;
  return {cells / period, unit(seed), cells};
}

// The lattice whose cells are `fineness` times smaller than the wavelength.
Lattice lattice_for(const Settings& settings, Basis basis, double fineness, Hash seed) {
  if (settings.solid) {
    const auto axis = [&](int which) { return Axis{fineness / settings.wavelength.x, unit(mix(seed, which))}; };
    return {axis(0), axis(1), std::uint32_t(mix(seed, 2)), axis(3)};
  }
  const Vec2 period = settings.period.value_or(Vec2{});
  const double rows_in_a_repeat = basis == Basis::simplex ? 2 : 1;
  return {axis_for(fineness / settings.wavelength.x, period.x, 1, mix(seed, 0)),
          axis_for(fineness / settings.wavelength.y, period.y, rows_in_a_repeat, mix(seed, 1)),
          std::uint32_t(mix(seed, 2))};
}

std::vector<Lattice> lattices_for(const Settings& settings, std::size_t count) {
  std::vector<Lattice> lattices;
  double fineness = 1;
  for (std::size_t k = 0; k < count; ++k) {
    lattices.push_back(lattice_for(settings, settings.basis, fineness, mix(settings.seed, k)));
    fineness *= settings.lacunarity;
  }
  return lattices;
}

Lattice shifted(Lattice lattice, Vec3 metres) {
  lattice.x.shift += metres.x * lattice.x.frequency;
  lattice.y.shift += metres.y * lattice.y.frequency;
  lattice.z.shift += metres.z * lattice.z.frequency;
  return lattice;
}

std::vector<double> amplitudes_for(const Settings& settings) {
  const double octaves = settings.type == Type::smooth ? 1 : std::min<double>(settings.octaves, kMaxOctaves);
  std::vector<double> amplitudes;
  double amplitude = 1;
  for (int k = 0; k < octaves && amplitude > kFaintest; ++k) {
    amplitudes.push_back(amplitude * std::min(1.0, octaves - k));
    amplitude *= settings.persistence;
  }
  return amplitudes;
}

float finite(double value) { return float(std::min<double>(value, std::numeric_limits<float>::max())); }

Filler share_of(const Tail& tail, double share, double unit) {
  return {float(share * tail[1]), float(share * tail[2]), float(share * tail[3]), finite(unit)};
}

// `unit` is that of the weight which reaches the octave.
Octave octave_for(const Pattern& pattern, const Lattice& lattice, double amplitude, double share, double unit) {
  const double faded = amplitude * share;
  Octave octave{lattice, float(faded), float(faded)};
  if (pattern.type == Type::hetero) octave.lift = float(amplitude * pattern.offset);
  if (!is_gated(pattern.type)) return octave;
  const bool ridged = pattern.type == Type::ridged;
  const double factor = ridged ? std::sqrt(faded * unit) : faded * unit;
  octave.factor = float(factor);
  (ridged ? octave.crest : octave.lift) = float(factor * pattern.offset);
  octave.ceiling = pattern.gain > 0 ? finite(faded / pattern.gain) : 0;
  return octave;
}

}  // namespace

Fractal::Fractal(const Settings& settings) : settings_(settings), amplitudes_(amplitudes_for(settings)) {
  pattern_ = {.type = settings.type,
              .basis = settings.basis,
              .cells = settings.cells,
              .jitter = float(settings.jitter),
              .offset = float(settings.offset),
              .gain = float(settings.gain)};
  if (settings.solid) pattern_.frame = kTilt;
  if (settings.basis == Basis::cellular && settings.cells != Cells::flat) pattern_.curve = fit_cell_curve(pattern_);
  tails_ = mean_tails(pattern_, amplitudes_);
  lattices_ = lattices_for(settings, amplitudes_.size());
  if (settings.heights) fit_heights(*settings.heights);

  // These come after the fit, so that they move the land and never rescale it.
  if (settings.solid) {
    place_in_space();
  } else {
    place_on_plane();
  }
}

void Fractal::place_in_space() {
  const Settings& settings = settings_;
  const double cell = settings.wavelength.x;
  const Vec3 slide = Vec3{settings.shift.x, 0, settings.shift.y} * cell;
  const Vec3 shift{dot(kTilt[0], slide), dot(kTilt[1], slide), dot(kTilt[2], slide)};
  for (Lattice& lattice : lattices_) lattice = shifted(lattice, shift);
  const auto [cosine, sine] = maths::direction_degrees(settings.rotation);
  Frame frame = kTilt;
  for (Vec3& row : frame) {
    row = {row.x * cosine - row.y * sine, row.x * sine + row.y * cosine, row.z * (cell / settings.wavelength.y)};
  }
  pattern_.frame = frame;
  if (settings.displacement == 0) return;
  const auto bend = [&](int which) {
    return shifted(lattice_for(settings, Basis::perlin, 1, mix(settings.seed, which)), shift);
  };
  pattern_.displacement = {bend(-1), bend(-2), Vec2{cell, cell} * settings.displacement, bend(-3)};
}

void Fractal::place_on_plane() {
  const Settings& settings = settings_;
  const Vec2 cell{1 / lattices_[0].x.frequency, 1 / lattices_[0].y.frequency};
  const Vec3 shift{settings.shift.x * cell.x, settings.shift.y * cell.y, 0};
  for (Lattice& lattice : lattices_) lattice = shifted(lattice, shift);
  pattern_.x_axis = maths::direction_degrees(settings.rotation);
  if (settings.displacement != 0) {
    pattern_.displacement = {shifted(lattice_for(settings, Basis::perlin, 1, mix(settings.seed, -1)), shift),
                             shifted(lattice_for(settings, Basis::perlin, 1, mix(settings.seed, -2)), shift),
                             cell * settings.displacement};
  }
}

// The probes see no period: one of a cell or two would hold too little to measure.
void Fractal::fit_heights(Range heights) {
  Settings endless = settings_;
  endless.period.reset();
  const std::vector<Lattice> lattices = lattices_for(endless, amplitudes_.size());
  Plan unfaded = plan({});
  for (int k = 0; k < unfaded.count; ++k) unfaded.octaves[k].lattice = lattices[k];
  const Vec2 cell = settings_.wavelength;
  const Range found = extremes(unfaded, settings_.solid ? Vec2{cell.x, cell.x} : cell);
  scale_ = heights.span() / found.span();
  bias_ = heights.low - found.low * scale_;
}

double Fractal::cells_a_sample(const Lattice& lattice, Vec2 spacing) const {
  const Vec2 cell = settings_.wavelength;
  if (settings_.solid) return spacing.x * lattice.x.frequency * std::max(1.0, cell.x / cell.y);
  const auto [cosine, sine] = pattern_.x_axis;
  return std::max(spacing.x * length(Vec2{cosine * lattice.x.frequency, sine * lattice.y.frequency}),
                  spacing.y * length(Vec2{sine * lattice.x.frequency, cosine * lattice.y.frequency}));
}

// How many times smaller displacement can make a cell.
double Fractal::crowding() const { return 1 + kSteepest * settings_.displacement; }

double Fractal::visibility(const Lattice& lattice, Vec2 spacing) const {
  if (!settings_.antialias) return 1;
  const bool creased = pattern_.type == Type::turbulence || pattern_.type == Type::ridged;
  return maths::smoothstep(2 -
                           (creased ? kSamplesForWholeCreases : kSamplesForWhole) * cells_a_sample(lattice, spacing));
}

// A faded sum is a blend of sums cut short, each made up by the mean of what it leaves out.
Plan Fractal::plan(Vec2 spacing) const {
  Plan plan{.pattern = pattern_};
  double visible = 1;
  double constant = 0;
  double unit = 1;
  for (const Lattice& lattice : lattices_) {
    const double share = std::min(visible, visibility(lattice, spacing));
    if (share == 0) break;
    const double amplitude = amplitudes_[plan.count];
    const Tail& tail = tails_[plan.count];
    Octave& octave = plan.octaves[plan.count++];
    octave = octave_for(pattern_, lattice, amplitude, share, unit);
    // Hetero is linear in each octave, so its lift alone keeps the mean.
    octave.fading = share < visible && pattern_.type != Type::hetero;
    octave.filler = share_of(tail, visible - share, unit);
    unit = pattern_.gain / (amplitude * share);
    constant += (visible - share) * tail[0];
    visible = share;
  }
  const Tail& rest = tails_[plan.count];
  plan.filler = share_of(rest, pattern_.type == Type::hetero ? 1 : visible, unit);
  plan.scale = float(scale_);
  plan.bias = float(bias_ + (constant + visible * rest[0]) * scale_);
  return plan;
}

Plan Fractal::plan_for(const Grid& grid) const {
  if (!grid.planet) return plan(grid.spacing());
  Plan faded = plan({grid.ground_spacing(), grid.ground_spacing()});
  const double least = kSamplesAKnot * grid.coarsest_spacing();
  faded.knot_spacing = 90;
  if (pattern_.basis == Basis::cellular || least > faded.knot_spacing) return faded;  // Knots would blunt its creases.
  while (faded.knot_spacing / 2 > least) faded.knot_spacing /= 2;
  const double metres = faded.knot_spacing * grid.planet->metres_a_degree() * crowding();
  // The planet's own curve must be gentle between knots too.
  if (faded.knot_spacing * kKnotsACell > 90) return faded;
  while (faded.broad < faded.count && cells_a_sample(lattices_[faded.broad], {metres, metres}) * kKnotsACell <= 1) {
    ++faded.broad;
  }
  return faded;
}

void Fractal::fill(const Grid& grid, View out) const { fill(plan_for(grid), grid, out); }

void Fractal::fill(const Plan& faded, const Grid& grid, View out) const {
  if (settings_.solid) {
    sum_on_planet(faded, grid, out);
  } else if (pattern_.basis != Basis::cellular && !pattern_.rotated() && !pattern_.displacement) {
    sum_on_grid(faded, grid, out);
  } else {
    sum_in_tiles(faded, grid, out);
  }
}

void Fractal::sample(std::span<const double> x, std::span<const double> y, Vec2 spacing, std::span<float> out) const {
  sum_at_points(plan(spacing), x, y, out);
}

void Fractal::sample(std::span<const Vec3> points, double spacing, std::span<float> out) const {
  sum_in_space(plan({spacing, spacing}), points, out);
}

}  // namespace esker::noise
