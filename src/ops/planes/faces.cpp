#include "ops/planes/faces.h"

#include <numeric>

#include "core/interpolant.h"
#include "core/metric.h"

namespace esker::erosion {

FaceSamples::FaceSamples(int face, const std::vector<Sample>& samples) : face_(face), samples_(samples.size()) {
  constexpr double kABucket = 12;  // Samples, if they fill their box.
  for (const Sample& sample : samples) {
    low_ = {std::min(low_.x, sample.at.x), std::min(low_.y, sample.at.y)};
    high_ = {std::max(high_.x, sample.at.x), std::max(high_.y, sample.at.y)};
  }
  density_ = std::sqrt(double(samples.size()) / kABucket) / std::max({high_.x - low_.x, high_.y - low_.y, 1e-12});
  buckets_ = bucket_at(high_) + Site{1, 1};
  const auto bucket_of = [&](const Sample& sample) {
    return Index((sample.at.y - low_.y) * density_) * buckets_.column + Index((sample.at.x - low_.x) * density_);
  };
  starts_.resize(buckets_.column * buckets_.row + 1);
  for (const Sample& sample : samples) ++starts_[bucket_of(sample)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const Sample& sample : samples) samples_[--starts_[bucket_of(sample)]] = sample;
}

Window FaceSamples::window(const Cube& cube) const {
  const auto cell = [&](double share) { return Index(share * double(cube.side)); };
  return {cube.face(face_).column + cell(low_.x), cell(low_.y), cell(high_.x) - cell(low_.x) + 2,
          cell(high_.y) - cell(low_.y) + 2};
}

std::shared_ptr<const std::vector<FaceSamples>> on_faces(const Grid& grid, const Window& window) {
  thread_local std::pair<Grid, Window> asked;
  thread_local std::shared_ptr<const std::vector<FaceSamples>> answer;
  if (answer && asked == std::pair(grid, window)) return answer;
  const Metric metric(grid, window);
  std::array<std::vector<FaceSamples::Sample>, cube_sphere::kFaces> lists;
  for (Cell r = 0; r < window.height; ++r) {
    for (Cell c = 0; c < window.width; ++c) {
      const cube_sphere::Point point = cube_sphere::point_of(metric.up(c, r));
      lists[point.face].push_back({point.at, c, r});
    }
  }
  std::vector<FaceSamples> faces;
  for (int face = 0; face < cube_sphere::kFaces; ++face) {
    if (!lists[face].empty()) faces.emplace_back(face, lists[face]);
  }
  asked = {grid, window};
  return answer = std::make_shared<const std::vector<FaceSamples>>(std::move(faces));
}

void read_faces(const Cube& cube, const std::function<Plane(const Window&)>& source, Reading reading, const Grid& grid,
                View out) {
  const auto faces = on_faces(grid, out.window);
  const Index apron = reading == Reading::smooth ? Interpolant::kBefore : 0;
  for (const FaceSamples& part : *faces) {
    const Window window = part.window(cube).grown({apron, apron});
    const Plane values = source(window);
    const float* origin = values.data();
    const Index west = window.column - cube.face(part.face()).column;
    for (const FaceSamples::Sample& sample : part.all()) {
      const Vec2 place = sample.at * double(cube.side);
      const Vec2 share{place.x - double(Index(place.x)), place.y - double(Index(place.y))};
      const float* corner = origin + (Index(place.y) - window.row) * window.width + (Index(place.x) - west);
      out(sample.column, sample.row) = reading == Reading::smooth
                                           ? Interpolant(share)(corner, window.width)
                                           : corner[(share.y < 0.5 ? 0 : window.width) + (share.x < 0.5 ? 0 : 1)];
    }
  }
}

void unfold(ConstView kept, const Motion& home, View out) {
  const Index step = home.east.row * kept.stride + home.east.column;
  for (Index r = 0; r < out.height(); ++r) {
    const Site first = home(Site{out.window.column, out.window.row + r});
    const float* from = &kept(first.column - kept.window.column, first.row - kept.window.row);
    if (step == 1) {
      std::copy_n(from, out.width(), out.row(r));
    } else {
      for (Index c = 0; c < out.width(); ++c) out(c, r) = from[c * step];
    }
  }
}

}  // namespace esker::erosion
