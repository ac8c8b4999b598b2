#include "formats/gdal/vector_file.h"

namespace esker::gdal {
namespace {

using Sink = std::function<void(const Geometry&)>;

class GeometryFile : VectorFile {
 public:
  explicit GeometryFile(const FootprintRequest& request)
      : VectorFile(request, "save it as GeoJSON in UTF-8, as ogr2ogr -t_srs EPSG:4326 OUT.geojson IN does") {}

  void read(const std::vector<std::string>& properties, const Sink& take) {
    if (dataset().GetLayerCount() == 0) return;
    OGRLayer& layer = *dataset().GetLayer(0);
    transform_ = choose_transform(layer);
    Geometry geometry;
    while (const OGRFeatureUniquePtr feature = next([&] { return layer.GetNextFeature(); })) {
      ++geometry.feature;
      geometry.values.clear();
      for (const std::string& name : properties) {
        const int field = feature->GetFieldIndex(name.c_str());
        const bool given = field >= 0 && feature->IsFieldSetAndNotNull(field);
        geometry.values.emplace_back(given ? feature->GetFieldAsString(field) : "");
      }
      points_ = 0;
      if (const OGRGeometry* given = feature->GetGeometryRef()) add(*given, geometry, take);
      if (lost_ || lost_points(*feature)) {
        throw InputError(request_.path.where,
                         fmt::format("the geometry of feature {} in {} is malformed", geometry.feature, path()),
                         R"(check its "type", its brackets, and that each position is two or three numbers)");
      }
    }
  }

 private:
  // GDAL drops a malformed part in silence. A position is an array that holds no other.
  bool lost_points(const OGRFeature& feature) const {
    const auto has_more = [&](std::string_view text) {
      Index positions = 0;
      for (std::size_t at = text.find('['); at != std::string_view::npos; at = text.find('[', at + 1)) {
        const std::size_t next = text.find_first_not_of(" \t\r\n", at + 1);
        positions += Index(next != std::string_view::npos && text[next] != '[' && text[next] != ']');
      }
      return positions > points_;
    };
    const char* native = feature.GetNativeData();
    if (native == nullptr || !has_more(native)) return false;  // Parsing is slow.
    const CPLJSONObject given = parsed(native).GetObj("geometry/coordinates");
    return given.IsValid() && has_more(given.Format(CPLJSONObject::PrettyFormat::Plain));
  }

  std::vector<Vec3> points_of(const OGRSimpleCurve& curve, Index feature) {
    std::vector<Vec3> points(std::size_t(curve.getNumPoints()));
    for (int i = 0; i < curve.getNumPoints(); ++i) {
      Vec3& point = points[std::size_t(i)] = {curve.getX(i), curve.getY(i), curve.getZ(i)};
      if (!transform_ || transform_->Transform(1, &point.x, &point.y) != 0) continue;
      throw InputError(request_.path.where,
                       fmt::format("[{:.10g}, {:.10g}], of feature {} in {}, has no place in this world", curve.getX(i),
                                   curve.getY(i), feature, path()),
                       R"(GeoJSON is in [longitude, latitude], unless its "crs" names another coordinate system)");
    }
    points_ += std::ssize(points);
    return points;
  }

  void add(const OGRGeometry& given, Geometry& geometry, const Sink& take) {
    const OGRwkbGeometryType type = wkbFlatten(given.getGeometryType());
    if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
      for (const OGRGeometry* member : *given.toGeometryCollection()) add(*member, geometry, take);
      return;
    }
    geometry.parts.clear();
    if (type == wkbLineString) {
      geometry.kind = Geometry::Kind::line;
      geometry.parts.push_back(points_of(*given.toLineString(), geometry.feature));
    } else if (type == wkbPolygon) {
      geometry.kind = Geometry::Kind::polygon;
      for (const OGRLinearRing* ring : *given.toPolygon()) geometry.parts.push_back(points_of(*ring, geometry.feature));
    } else {
      geometry.kind = Geometry::Kind::point;
      ++points_;
    }
    take(geometry);
  }

  Transform transform_;
  Index points_ = 0;  // Of the feature, so far.
};

}  // namespace

void read_geometry_file(const FootprintRequest& request, const std::vector<std::string>& properties, const Sink& take) {
  GeometryFile(request).read(properties, take);
}

}  // namespace esker::gdal
