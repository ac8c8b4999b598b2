#include "targets/river_export.h"

#include "core/text.h"
#include "formats/geojson.h"

namespace esker {
namespace {

double to_millionths(double value) { return std::round(value * 1e6) / 1e6; }

}  // namespace

bool is_geojson(const std::filesystem::path& path) { return lowercase(path.extension().string()) == ".geojson"; }

void export_rivers(std::span<const hydrology::River> rivers, const std::string& crs, OutputFile& file) {
  std::vector<LineFeature> lines;
  for (const hydrology::River& river : rivers) {
    LineFeature& line = lines.emplace_back();
    for (const hydrology::RiverPoint& point : river.points)
      line.points.push_back({point.at.x, point.at.y, point.surface});
    const hydrology::RiverPoint& end = river.points.back();
    line.properties = {{"order", river.order}, {"width", to_millionths(end.width)}, {"area", to_millionths(end.area)}};
  }
  const std::string text = geojson_text(lines, crs);
  file.append(std::as_bytes(std::span(text)));
  file.commit();
}

}  // namespace esker
