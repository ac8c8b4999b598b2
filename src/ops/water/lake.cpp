// Holds water at a level, inside an outline. It is designed and carved with all the drawn water: see drawn/.
#include <fmt/format.h>

#include "core/maths.h"
#include "ops/shapes/drawing.h"
#include "ops/water/drawn/waters.h"

namespace esker::ops {
namespace {

using drawn::Ring;

double twice_area(const Ring& ring) {
  double sum = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) sum += cross(ring[i] - ring[0], ring[(i + 1) % ring.size()] - ring[0]);
  return sum;
}

struct Lake : drawn::WaterOp {
  enum class Type { circle, rectangle, polygon };

  Type type = Type::circle;
  std::optional<Vec2> at;
  std::optional<double> radius;
  std::optional<Vec2> size;
  double rotation = 0;
  std::vector<Rows> points;
  std::string path;
  std::optional<double> level;
  std::optional<double> depth;

  static constexpr auto name = "lake";
  static constexpr auto summary = "Holds water at a level, with a shore and an outlet";

  static void describe(Parameters<Lake>& p) {
    p.choice("type", &Lake::type, {"circle", "rectangle", "polygon"}, "The outline that its shore winds about");
    p.place("at", &Lake::at, "The centre; by default the world's").only_with("type", {"circle", "rectangle"});
    p.length("radius", &Lake::radius,
             "The circle's radius; by default 1/20 of the world's shorter side, or of a planet's radius")
        .only_with("type", {"circle"});
    p.length("size", &Lake::size,
             "The rectangle's sides; by default 1/10 of the world's shorter side, or of a planet's radius")
        .only_with("type", {"rectangle"});
    p.angle("rotation", &Lake::rotation, "Turns the rectangle anticlockwise").only_with("type", {"rectangle"});
    p.place("points", &Lake::points, "The polygon's corners")
        .items(3, shapes::kMostPoints)
        .each_of_length(2, 2)
        .lines(shapes::kMostFigures)
        .only_with("type", {"polygon"})
        .required();
    p.file("path", &Lake::path, "A GeoJSON file of polygons").only_with("type", {"polygon"}).instead_of("points");
    p.level("level", &Lake::level, "The water's height; by default near that of the lowest ground on the shore");
    p.length("depth", &Lake::depth, "In the middle; by default 14 m for a radius of 400 m, and growing as its root");
  }

  Footprint footprint(const Setting& setting) const { return drawn::footprint_of(sketch(setting), setting); }

  void prepare(const Setting& setting) {
    if (level && !setting.in_field && *level <= setting.sea_level.value_or(-HUGE_VAL)) {
      setting.fail("level", fmt::format("a lake must lie over the sea, whose level is {:g} m", *setting.sea_level),
                   "raise \"level\", or dig a bay with op = \"flatten\"");
    }
    draw(sketch(setting), setting.given("level") ? "level" : placing_key(), setting);
  }

 private:
  const char* placing_key() const {
    return type == Type::circle ? "radius" : type == Type::rectangle ? "size" : path.empty() ? "points" : "path";
  }

  double usual_radius(const Setting& setting) const { return radius.value_or(shapes::scale_of(setting) / 20); }

  // Anticlockwise, about the origin.
  Ring plain_ring(const Setting& setting) const {
    const double usual = usual_radius(setting);
    if (type == Type::circle) return drawn::lobed(usual, mix_text(setting.seed, "lobes"));
    const auto [x, y] = size ? *size * 0.5 : Vec2{usual, usual};
    const Vec2 axis = maths::direction_degrees(rotation);
    Ring ring{{-x, -y}, {x, -y}, {x, y}, {-x, y}};
    for (Vec2& corner : ring) corner = axis * corner.x + drawn::left_of(axis) * corner.y;
    return ring;
  }

  // None if it has no area. `rings` are in the plot.
  void add(std::vector<Ring> rings, const drawn::Plot& plot, const std::string& figure, drawn::Sketch& all,
           const Setting& setting) const {
    constexpr double kNarrowest = 0.01;  // Metres.
    for (Ring& ring : rings) {
      if ((twice_area(ring) > 0) != (&ring == rings.data())) std::ranges::reverse(ring);
    }
    const drawn::Shore plain(std::move(rings));
    if (!(plain.girth() > kNarrowest)) return;
    drawn::check_size(plain.bounds(), placing_key(), setting);
    const double girth = type == Type::circle ? usual_radius(setting) : plain.girth();
    drawn::LakeSketch lake{.rings = plain.roughened(mix(setting.seed, all.lakes.size())).rings(),
                           .level = level,
                           .depth = depth.value_or(std::min(0.7 * std::sqrt(girth), 0.25 * girth)),
                           .stray = (type == Type::circle ? 0.5 : 0.3) * girth,
                           .name = figure};
    for (Ring& ring : lake.rings) {
      for (Vec2& point : ring) point = plot.place(point);
    }
    all.lakes.push_back(std::move(lake));
  }

  drawn::Sketch sketch(const Setting& setting) const {
    drawn::Sketch all;
    if (type != Type::polygon) {
      const Vec2 middle = at.value_or(setting.extent.center());
      Ring ring = plain_ring(setting);
      for (Vec2& point : ring) point = setting.planet ? point : point + middle;
      add({std::move(ring)}, {setting.planet, {}, middle}, "", all, setting);
      return all;
    }
    for (const shapes::Figure& figure : shapes::polygons_of(points, path, setting)) {
      const drawn::Plot plot(setting.planet, {}, figure.places()[0]);
      std::vector<Ring> rings(figure.parts.size());
      for (std::size_t part = 0; part < rings.size(); ++part) {
        rings[part] = figure.places(part);
        for (Vec2& point : rings[part]) point = plot.local(point);
      }
      add(std::move(rings), plot, figure.name, all, setting);
    }
    return all;
  }
};

}  // namespace

OpType lake() {
  OpType type = op_type<Lake>();
  type.mix_file = shapes::mix_drawing_file;
  return type;
}

}  // namespace esker::ops
