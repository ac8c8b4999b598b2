#include <mutex>

#include "core/error.h"
#include "formats/gdal/module.h"

namespace esker::gdal {
namespace {

struct Destroy {
  void operator()(OGRCoordinateTransformationH transform) const { OCTDestroyCoordinateTransformation(transform); }
};
using Transform = std::unique_ptr<std::remove_pointer_t<OGRCoordinateTransformationH>, Destroy>;

InputError unplaced(const Messages& messages) {
  return InputError("its coordinate system cannot be tied to longitude and latitude: " + messages.failure(),
                    "state another with gdal_edit.py -a_srs, or place it with \"at\"");
}

class Transforms final : public Projection {
 public:
  Transforms(Transform forward, Transform back) : forward_(std::move(forward)), back_(std::move(back)) {}

  void from_degrees(std::span<Vec2> points) const override { run(forward_, points); }
  void to_degrees(std::span<Vec2> points) const override { run(back_, points); }

 private:
  void run(const Transform& transform, std::span<Vec2> points) const {
    if (points.empty()) return;
    std::vector<double> x(points.size());
    std::vector<double> y(points.size());
    std::vector<int> found(points.size());
    std::ranges::transform(points, x.begin(), &Vec2::x);
    std::ranges::transform(points, y.begin(), &Vec2::y);
    {
      const std::lock_guard lock(mutex_);
      const Messages ignored;
      OCTTransformEx(transform.get(), int(points.size()), x.data(), y.data(), nullptr, found.data());
    }
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = found[i] != 0 ? Vec2{x[i], y[i]} : Vec2{kVoid, kVoid};
  }

  Transform forward_;
  Transform back_;
  mutable std::mutex mutex_;  // A transformation serves one thread at a time.
};

}  // namespace

std::unique_ptr<Projection> open_projection(const std::string& crs, bool on_earth) {
  const Messages messages;
  const Crs own(OSRNewSpatialReference(crs.c_str()));
  if (!own) throw unplaced(messages);
  OSRStripVertical(own.get());
  const bool earthly = on_earth && std::abs(OSRGetSemiMajor(own.get(), nullptr) / SRS_WGS84_SEMIMAJOR - 1) < 0.005;
  const Crs degrees(earthly ? OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG) : OSRCloneGeogCS(own.get()));
  if (!degrees) throw unplaced(messages);
  for (const Crs* each : {&own, &degrees}) OSRSetAxisMappingStrategy(each->get(), OAMS_TRADITIONAL_GIS_ORDER);
  if (OSRIsGeographic(own.get()) != 0 && OSRIsSameGeogCS(own.get(), degrees.get()) != 0) return nullptr;
  Transform forward(OCTNewCoordinateTransformation(degrees.get(), own.get()));
  Transform back(OCTNewCoordinateTransformation(own.get(), degrees.get()));
  if (!forward || !back) throw unplaced(messages);
  return std::make_unique<Transforms>(std::move(forward), std::move(back));
}

}  // namespace esker::gdal
