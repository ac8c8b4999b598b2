#include "ops/shapes/drawing.h"

#include <fmt/format.h>

namespace esker::shapes {
namespace {

DrawingFiles provided;

std::vector<Figure> figures_of(FeatureKind kind, const std::vector<Rows>& points, const std::string& path,
                               const Setting& setting) {
  const char* noun = kind == FeatureKind::lines ? "line" : "polygon";
  if (path.empty()) {
    std::vector<Figure> figures;
    figures.reserve(points.size());
    for (const Rows& rows : points) {
      figures.push_back({{rows}, points.size() > 1 ? fmt::format("{} {}", noun, figures.size() + 1) : ""});
    }
    return figures;
  }
  if (provided.read == nullptr) {
    setting.fail("path", "esker::core reads no GeoJSON file", R"(link esker::esker, or give "points")");
  }
  // No path has a zero byte.
  std::shared_ptr<void>& slot = setting.open_file(fmt::format("{}{}s:{}", '\0', noun, path));
  if (!slot) slot = std::make_shared<std::vector<Figure>>(provided.read(path, kind, setting));
  return *std::static_pointer_cast<const std::vector<Figure>>(slot);
}

}  // namespace

std::vector<Vec2> Figure::places(std::size_t part) const {
  std::vector<Vec2> all(parts[part].size());
  std::ranges::transform(parts[part], all.begin(), [](const auto& row) { return Vec2{row[0], row[1]}; });
  return all;
}

std::vector<Figure> lines_of(const std::vector<Rows>& points, const std::string& path, const Setting& setting) {
  return figures_of(FeatureKind::lines, points, path, setting);
}

std::vector<Figure> polygons_of(const std::vector<Rows>& points, const std::string& path, const Setting& setting) {
  return figures_of(FeatureKind::polygons, points, path, setting);
}

Hash mix_drawing_file(Hash seed, const std::string& path) {
  return provided.mix != nullptr ? provided.mix(seed, path) : seed;
}

void provide(const DrawingFiles& files) { provided = files; }

}  // namespace esker::shapes
