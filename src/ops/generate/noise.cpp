// Fractal terrain. The sums themselves are in ops/noise.
#include "core/maths.h"
#include "engine/op_type.h"
#include "ops/noise/fractal.h"

namespace esker::ops {
namespace {

using esker::noise::Basis;
using esker::noise::Cells;
using esker::noise::Fractal;
using esker::noise::Type;

struct Noise {
  Type type = Type::fbm;
  Basis basis = Basis::perlin;
  Cells cells = Cells::nearest;
  double jitter = 1;
  Vec2 wavelength{2500, 2500};
  std::optional<Vec2> scale;
  double amplitude = 800;
  std::optional<double> base;
  double octaves = 16;
  double persistence = 0.5;
  double lacunarity = 2;
  std::optional<double> offset;
  double gain = 2;
  double displacement = 0;
  Vec2 shift;
  double rotation = 0;
  bool antialias = true;

  std::optional<Fractal> fractal;

  static constexpr auto name = "noise";
  static constexpr auto summary = "Fractal hills, mountains and ridges";
  static constexpr Role role = Role::generator;
  static constexpr Worlds worlds = Worlds::both;
  static constexpr Hooks hooks{Hook::apply, Hook::prepare, Hook::error_bound};

  static void describe(Parameters<Noise>& p) {
    const std::vector<std::string> layered{"turbulence", "fbm", "hetero", "hybrid", "ridged"};
    p.choice("type", &Noise::type, {"smooth", "turbulence", "fbm", "hetero", "hybrid", "ridged"},
             "How the octaves are added up");
    p.choice("basis", &Noise::basis, {"perlin", "simplex", "cellular"}, "The noise in each octave");
    p.choice("cells", &Noise::cells, {"nearest", "edge", "flat"},
             "Height from the distance to a cell's point or to its edge, or one height a cell")
        .only_with("basis", {"cellular"});
    p.number("jitter", &Noise::jitter, "How far each cell's point may stray from a square grid")
        .within(0, 1)
        .only_with("basis", {"cellular"});
    p.length("wavelength", &Noise::wavelength, "Width of the first octave's cells; a pair stretches them")
        .at_least(1e-3);
    p.number("scale", &Noise::scale,
             "The first octave's cells across the world's longer side, or along each of the two; on a planet, round "
             "the equator (by default 8) and from pole to pole")
        .within(1e-3, 1e6)
        .instead_of("wavelength");
    p.rise("amplitude", &Noise::amplitude,
           "Height from trough to peak; on a planet by default 1/500 of its radius, up to a third of the wavelength")
        .at_least(0);
    p.level("base", &Noise::base, "Height of the trough; by default half the amplitude below zero");
    p.number("octaves", &Noise::octaves, "Levels of detail; a fraction weights the last; on a planet by default 32")
        .within(1, esker::noise::kMaxOctaves)
        .only_with("type", layered);
    p.number("persistence", &Noise::persistence,
             "Each octave's amplitude, as a multiple of the one before; on a planet by default 0.55")
        .within(0, 1)
        .only_with("type", layered);
    p.number("lacunarity", &Noise::lacunarity, "Each octave's frequency, as a multiple of the one before")
        .within(1, 16)
        .only_with("type", layered);
    p.number("offset", &Noise::offset,
             "Higher values carry roughness further down the slopes; by default 0.8 for ridged, otherwise 0.45")
        .within(0, 2)
        .only_with("type", {"hetero", "hybrid", "ridged"});
    p.number("gain", &Noise::gain, "Size of the secondary ridges")
        .within(0, 16)
        .only_with("type", {"hybrid", "ridged"});
    p.number("displacement", &Noise::displacement, "How far a second noise bends the land")
        .within(0, 16)
        .in_unit("wavelengths");
    p.number("shift", &Noise::shift, "The place in the noise that lies at (0, 0)")
        .within(-1e6, 1e6)
        .in_unit("wavelengths");
    p.angle("rotation", &Noise::rotation, "Turns the land anticlockwise about (0, 0), or a planet's eastward")
        .within(-360, 360);
    p.boolean("antialias", &Noise::antialias, "Fade out octaves that are too fine for the grid");
  }

  // One scale for both axes gives square cells, whatever the world's shape.
  Vec2 cell_in(const Extent& world) const {
    if (!scale) return wavelength;
    if (scale->x == scale->y) return Vec2{1, 1} * (world.longer_side() / scale->x);
    return {world.size.x / scale->x, world.size.y / scale->y};
  }

  // Continents, with detail down to the ground.
  void suit_planet(const Setting& setting, double radius) {
    if (scale || !setting.given("wavelength")) {
      const double equator = 2 * maths::kPi * radius;
      scale = scale.value_or(Vec2{8, 8});
      wavelength = cell_in({{}, {equator, equator / 2}});
      scale.reset();
    }
    if (!setting.given("amplitude")) amplitude = std::min({radius / 500, wavelength.x / 3, wavelength.y / 3});
    if (!setting.given("octaves")) octaves = esker::noise::kMaxOctaves;
    if (!setting.given("persistence")) persistence = 0.55;
  }

  void prepare(const Setting& setting) {
    if (setting.planet) suit_planet(setting, setting.planet->equatorial);
    if (setting.wrap && maths::direction_degrees(rotation) != Vec2{1, 0}) {
      setting.fail("rotation", "noise with a rotation cannot wrap", "remove rotation, or set wrap = false in [world]");
    }
    const double trough = base.value_or(-amplitude / 2);
    fractal.emplace(esker::noise::Settings{
        .type = type,
        .basis = basis,
        .cells = cells,
        .jitter = jitter,
        .wavelength = cell_in(setting.extent),
        .octaves = octaves,
        .persistence = persistence,
        .lacunarity = lacunarity,
        .offset = offset.value_or(type == Type::ridged ? 0.8 : 0.45),
        .gain = gain,
        .displacement = displacement,
        .shift = shift,
        .rotation = rotation,
        .antialias = antialias,
        .heights = Range{trough, trough + amplitude},
        .period = setting.wrap ? std::optional(setting.extent.size) : std::nullopt,
        .seed = setting.seed,
        .solid = setting.planet.has_value(),
    });
  }

  void apply(const Block& block) const { fractal->fill(block.grid, block.out); }
  void error_bound(const Block& block) const { fractal->error_bound(block.grid, block.out); }
};

}  // namespace

OpType noise() { return op_type<Noise>(); }

}  // namespace esker::ops
