#include "import/figures.h"

#include <fmt/format.h>

#include <filesystem>

#include "engine/quantity.h"
#include "formats/footprints.h"
#include "ops/shapes/patch.h"

namespace esker::ops {
namespace {

using shapes::Figure;

// None unless it is a number of metres, or has a unit of length: maps also say "narrow" and "2-3", and pandas NaN.
std::optional<double> metres_in(const std::string& text) {
  if (text.empty()) return {};
  try {
    const auto [number, kind] = parse_quantity(text, {});
    if (!std::isnan(number) && (kind == Quantity::Kind::plain || kind == Quantity::Kind::metres)) return number;
  } catch (const InputError&) {
    return {};
  }
  return {};
}

class FigureReader {
 public:
  FigureReader(const std::string& path, FeatureKind kind, const Setting& setting)
      : name_(std::filesystem::path(path).filename().string()), lines_(kind == FeatureKind::lines), setting_(setting) {}

  void add(const Geometry& geometry) {
    if (geometry.kind != (lines_ ? Geometry::Kind::line : Geometry::Kind::polygon)) {
      ++others_.at(std::size_t(geometry.kind));
      return;
    }
    // esker marks a bridge or a culvert by a line of its own, with both of these properties.
    const auto bridge = metres_in(geometry.values[5]);
    const auto culvert = metres_in(geometry.values[6]);
    if (bridge && culvert && *bridge + *culvert == 1) return;
    Figure figure{.name = fmt::format("feature {} of {}", geometry.feature, name_), .from_file = true};
    for (const std::vector<Vec3>& part : geometry.parts) {
      Rows rows = rows_of(part, figure.name);
      if (!rows.empty()) figure.parts.push_back(std::move(rows));
      if (figure.parts.empty()) break;  // Its holes have nothing to be in.
    }
    if (figure.parts.empty()) {
      ++degenerate_;
      return;
    }
    const auto property = [&](std::size_t i, double least, double most) {
      const std::optional<double> metres = metres_in(geometry.values[i]);
      if (!metres || (*metres >= least && *metres <= most)) return metres;
      fail(fmt::format("the {} of {} is {:g} m, and must be from {:g} to {:g}", kProperties[i], figure.name, *metres,
                       least, most),
           "correct it, or remove it");
    };
    figure.height = property(0, -kHighest, kHighest);
    if (lines_) {
      figure.width = property(1, 0, kFarthest);
      figure.shoulder = property(2, 0, kFarthest);
    } else {
      figure.feather = property(3, 0, kFarthest);
      figure.is_building = figure.height && !geometry.values[4].empty();
      if (!figure.height) figure.height = level_of(figure.points());
    }
    figures_.push_back(std::move(figure));
    if (std::ssize(figures_) > shapes::kMostFigures) {
      fail(fmt::format("{} has more than {} {}, which is the limit", name_, shapes::kMostFigures, wanted()),
           "clip it to the world, or share them among files and layers");
    }
  }

  std::vector<Figure> finish() {
    std::string others;
    const auto count = [&](Index number, std::string_view noun, std::string_view more = "") {
      if (number == 0) return;
      others += fmt::format("{}{} {}{}{}", others.empty() ? "" : ", ", number, noun, number == 1 ? "" : "s", more);
    };
    count(others_[0], "point");
    count(others_[1], "line");
    count(others_[2], "polygon");
    count(degenerate_, lines_ ? "line" : "polygon", lines_ ? " with no length" : " with under 3 corners");
    if (figures_.empty()) {
      const char* hint = others_[1] > 0   ? R"(lines are for op = "path")"
                         : others_[2] > 0 ? R"(polygons are for op = "shape" or "flatten", with type = "polygon")"
                         : lines_         ? "it needs a LineString"
                                          : "it needs a Polygon";
      fail(fmt::format("{} has no {}{}{}", name_, wanted(), others.empty() ? "" : ", only ", others), hint);
    }
    refuse_degrees();
    if (!others.empty()) setting_.warn(fmt::format("only the {} of {} are used, and not {}", wanted(), name_, others));
    return std::move(figures_);
  }

  static constexpr std::array kProperties{"height", "width", "shoulder", "feather", "building", "bridge", "culvert"};

 private:
  const char* wanted() const { return lines_ ? "lines" : "polygons"; }
  [[noreturn]] void fail(const std::string& cause, const std::string& hint) const {
    throw InputError(setting_.place_of("path"), cause, {hint, "path"});
  }

  // The z that all of a ring has, as esker writes a pad's height.
  static std::optional<double> level_of(const Rows& ring) {
    const auto is_level = [&](const std::vector<double>& row) { return row.size() == 3 && row[2] == ring[0][2]; };
    return std::ranges::all_of(ring, is_level) ? std::optional(ring[0][2]) : std::nullopt;
  }

  // Empty if too few of the points differ. Many programs write a z of 0 for none.
  Rows rows_of(std::span<const Vec3> points, const std::string& figure) {
    points_ += std::ssize(points);
    if (points_ > shapes::kMostFilePoints) {
      fail(fmt::format("the {} of {} have more than {} points, which is the limit", wanted(), name_,
                       shapes::kMostFilePoints),
           "simplify them, clip them to the world, or share them among files and layers");
    }
    const Vec2 most = setting_.planet ? Vec2{360, 90} : Vec2{kFarthest, kFarthest};
    const shapes::Datum datum(setting_.planet);
    Rows rows;
    Vec3 last;
    for (const Vec3 point : points) {
      if (!(std::abs(point.x) <= most.x && std::abs(point.y) <= most.y && std::abs(point.z) <= kHighest)) {
        fail(fmt::format("[{:.10g}, {:.10g}, {:.10g}], of {}, has no place in this world", point.x, point.y, point.z,
                         figure),
             setting_.planet ? "on a planet, a place is [longitude, latitude] in degrees" : "correct it");
      }
      const Vec3 here = datum.point(point.ground());
      if (!rows.empty() && length(here - last) <= shapes::kSamePlace) continue;
      last = here;
      rows.push_back(point.z == 0 ? std::vector{point.x, point.y} : std::vector{point.x, point.y, point.z});
      bounds_ = bounds_.with(shapes::Box::at({point.x, point.y}));
    }
    const bool closed = !rows.empty() && length(last - datum.point(points[0].ground())) <= shapes::kSamePlace;
    return std::ssize(rows) < (lines_ ? 2 : 3 + int(closed)) ? Rows() : rows;
  }

  // Taken as metres, they would make one speck.
  void refuse_degrees() const {
    const double span = std::max(bounds_.size().x, bounds_.size().y);
    const bool could_be = std::abs(bounds_.centre().x) <= 180 && std::abs(bounds_.centre().y) <= 90;
    if (setting_.planet || !setting_.crs.empty() || !could_be || span >= std::min(setting_.cell, 2.0)) return;
    fail(fmt::format("{} seems to be in longitude and latitude, and this flat world has no coordinate system", name_),
         fmt::format("set center = [{:.4f}, {:.4f}] in [world], or import a georeferenced heightmap first",
                     bounds_.centre().x, bounds_.centre().y));
  }

  std::string name_;
  bool lines_;
  const Setting& setting_;
  std::vector<Figure> figures_;
  std::array<Index, 3> others_{};  // By Geometry::Kind.
  Index degenerate_ = 0;
  Index points_ = 0;
  shapes::Box bounds_ = shapes::Box::empty();
};

}  // namespace

std::vector<Figure> read_figures(const std::string& path, FeatureKind kind, const Setting& setting) {
  const Location where = setting.place_of("path");
  const bool in_metres = !setting.planet && setting.crs.empty();
  const FootprintRequest request{.path = {path, where},
                                 .crs = {std::string(in_metres ? kWorldCrs : ""), where},
                                 .planet = setting.planet,
                                 .world_crs = setting.crs};
  FigureReader reader(path, kind, setting);
  read_geometries(request, {FigureReader::kProperties.begin(), FigureReader::kProperties.end()},
                  [&](const Geometry& geometry) {
                    setting.progress().check();
                    reader.add(geometry);
                  });
  return reader.finish();
}

}  // namespace esker::ops
