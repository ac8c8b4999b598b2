#include "ops/shapes/route.h"

namespace esker::shapes {
namespace {

struct Mean {
  double weight = 0;
  double sum = 0;

  void add(double more, double value) {
    weight += more;
    sum += more * value;
  }
  double value() const { return sum / weight; }
};

// For each patch within `margin` of the route, calls gather(patch as seen, nearby segments, sums) for each copy, then
// sets each sample to finish(its sum).
template <class Sum>
void paint(const Route& route, const Block& block, double margin, auto gather, auto finish) {
  const Polyline& line = route.spline.line();
  for_each_patch(block, [&](const Patch& patch) {
    std::vector<Sum> sums;
    route.copies.each(patch, line.bounds().grown(margin), [&](const Patch& seen) {
      if (line.near(seen.box().grown(margin)).empty()) return;
      sums.resize(Patch::kSide * Patch::kSide);
      gather(seen, line.pulling(seen.box(), margin), sums);
    });
    if (!sums.empty()) patch.each([&](Index i, Vec2, float& out) { out = float(finish(sums[i])); });
  });
}

}  // namespace

void Route::operator()(const Block& block) const {
  const Edge edge(half_width, reach(), block.grid);
  const Pull pull{edge.start(), edge.end()};
  const auto gather = [&](const Patch& seen, std::span<const Index> nearby, std::span<double> sums) {
    seen.each([&](Index i, Vec2 position, float&) {
      spline.line().pulls(position, nearby, pull, [&](double strength, Index, double) { sums[i] += strength; });
    });
  };
  paint<double>(*this, block, pull.end + fringe(block.grid), gather,
                [&](double sum) { return sum > 0 ? edge.across(std::max(pull.distance(sum), 0.0)) : 0; });
}

Earthworks::Earthworks(Route route, GradeLine line) : route_(std::move(route)), line_(std::move(line)) {
  constexpr double kPostsPerReach = 16;
  constexpr double kMostPosts = 1 << 18;
  const double length = route_.spline.length();
  const double count = std::ceil(length / std::max(route_.reach() / kPostsPerReach, length / kMostPosts));
  std::vector<Vec2> places;
  for (Index i = 0; i < Index(count); ++i) {
    const double station = length * (double(i) + 0.5) / count;
    places.push_back(route_.spline.position_at(station));
    post_heights_.push_back(line_.at(station));
  }
  places.push_back(route_.spline.position_at(length));
  posts_ = Polyline(std::move(places), false);
}

void Earthworks::apply(const Block& block) const {
  constexpr double kHandover = 1.0 / 8;  // The share of the shoulder over which the posts take over.
  constexpr double kPostReach = 1.125;   // Of the route's, so that some are in range at its very edge.
  constexpr double kTrace = 1e-12;       // Of weight, which tells only where no post is in range.
  struct Sum {
    Mean abreast;
    Mean posts;
  };
  const Spline& spline = route_.spline;
  const Edge edge(route_.half_width, route_.reach(), block.grid);
  const Pull pull{edge.start(), edge.end()};
  const Pull post_pull{pull.start, pull.end * kPostReach};
  const double margin = post_pull.end + fringe(block.grid);

  const auto gather = [&](const Patch& seen, std::span<const Index> nearby, std::span<Sum> sums) {
    const std::vector<Index> posts = posts_.near(seen.box().grown(margin));
    seen.each([&](Index i, Vec2 position, float&) {
      spline.line().pulls(position, nearby, pull, [&](double strength, Index segment, double share) {
        sums[i].abreast.add(strength, line_.at(spline.station_abreast(position, segment, share)));
      });
      for (const Index post : posts) {
        const Vec2 offset = position - posts_.points()[post];
        if (dot(offset, offset) >= maths::square(post_pull.end)) continue;
        sums[i].posts.add(post_pull.at(length(offset)), post_heights_[post]);
      }
    });
  };
  paint<Sum>(route_, block, margin, gather, [&](Sum sum) {
    if (sum.abreast.weight <= 0) return 0.0;
    sum.posts.add(kTrace, sum.abreast.value());
    const double out = (pull.distance(sum.abreast.weight) - pull.start) / edge.width - Pull::kNearest * 2;
    return maths::lerp(sum.abreast.value(), sum.posts.value(), maths::smoothstep(out / kHandover));
  });
}

}  // namespace esker::shapes
