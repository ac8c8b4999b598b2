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
      Nearby nearby(line, seen.box(), margin);
      gather(seen, nearby, sums);
    });
    if (!sums.empty()) patch.each_sample([&](Index i, float& out) { out = float(finish(sums[i])); });
  });
}

}  // namespace

void Route::operator()(const Block& block) const {
  const Edge edge(half_width, reach(), block.grid);
  const Datum& datum = spline.datum();
  const Pull pull = Pull::between(edge.start(), edge.end(), datum);
  const auto gather = [&](const Patch& seen, Nearby& nearby, std::span<double> sums) {
    seen.each([&](Index i, auto position, float&) {
      spline.line().pulls(position, nearby.at(position), pull,
                          [&](double strength, Index, double) { sums[i] += strength; });
    });
  };
  paint<double>(*this, block, pull.end + fringe(block.grid), gather,
                [&](double sum) { return sum > 0 ? edge.across(std::max(datum.arc(pull.distance(sum)), 0.0)) : 0; });
}

// In order. A planet's paths are too long for any fixed number of posts, so there they thin out with the grid.
std::vector<Earthworks::Post> Earthworks::posts_in(const Box& box, const Grid& grid) const {
  constexpr double kPostsPerReach = 16;
  constexpr double kMostPosts = 1 << 18;
  constexpr double kMostPerCell = 8;
  const double length = route_.spline.length();
  const double closest = grid.planet ? grid.ground_spacing() / kMostPerCell : length / kMostPosts;
  const double count = std::ceil(length / std::max(route_.reach() / kPostsPerReach, closest));
  std::vector<Post> posts;
  Index i = 0;
  for (const Range stretch : route_.spline.stretches_in(box)) {
    const Index end = std::min(Index(stretch.high / length * count) + 1, Index(count));
    for (i = std::max(i, Index(stretch.low / length * count)); i < end; ++i) {
      const double station = length * (double(i) + 0.5) / count;
      const Vec3 position = route_.spline.position_at(station);
      if (box.meets(Box::at(position))) posts.push_back({position, line_.at(station)});
    }
  }
  return posts;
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
  const Pull pull = Pull::between(edge.start(), edge.end(), spline.datum());
  const Pull post_pull{pull.start, pull.end * kPostReach};
  const double margin = post_pull.end + fringe(block.grid);

  const auto gather = [&](const Patch& seen, Nearby& nearby, std::span<Sum> sums) {
    const std::vector<Post> posts = posts_in(seen.box().grown(margin), block.grid);
    seen.each([&](Index i, auto position, float&) {
      spline.line().pulls(position, nearby.at(position), pull, [&](double strength, Index segment, double share) {
        sums[i].abreast.add(strength, line_.at(spline.station_abreast(position, segment, share)));
      });
      if (sums[i].abreast.weight <= 0 && !route_.copies.many()) return;
      for (const Post& post : posts) {
        const auto offset = position - as<decltype(position)>(post.position);
        if (dot(offset, offset) >= maths::square(post_pull.end)) continue;
        sums[i].posts.add(post_pull.at(length(offset)), post.height);
      }
    });
  };
  paint<Sum>(route_, block, margin, gather, [&](Sum sum) {
    if (sum.abreast.weight <= 0) return 0.0;
    sum.posts.add(kTrace, sum.abreast.value());
    const double out =
        (spline.datum().arc(pull.distance(sum.abreast.weight)) - edge.start()) / edge.width - Pull::kNearest * 2;
    return maths::lerp(sum.abreast.value(), sum.posts.value(), maths::smoothstep(out / kHandover));
  });
}

}  // namespace esker::shapes
