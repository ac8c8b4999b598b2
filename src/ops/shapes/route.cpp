#include "ops/shapes/route.h"

#include "hydrology/cells.h"
#include "ops/shapes/flanks.h"

namespace esker::shapes {
namespace {

constexpr double kHandover = 1.0 / 8;  // The share of the shoulder over which the posts take over.
constexpr double kPostReach = 1.125;   // Of the route's, so that some are in range at its very edge.
constexpr double kTrace = 1e-12;       // Of weight, which tells only where no post is in range.

struct Mean {
  double weight = 0;
  double sum = 0;

  void add(double more, double value) {
    weight += more;
    sum += more * value;
  }
  double value() const { return sum / weight; }
};

// Whether all of a box lies ahead of a segment, or all behind, so that it has no pull there. As in Polyline::pulling.
bool passes_by(const Polyline& line, Index segment, const Box& box) {
  if (segment == 0 || segment + 1 == line.segments()) return false;
  const auto lies_on = [&](double side) {
    const auto past = [&](Index from, Index along) {
      const Vec2 way = line.step<Vec2>(along);
      return side * dot(box.corner(in_space(way) * -side).ground() - line.point<Vec2>(from), way) > 0;
    };
    return past(segment, segment - 1) && past(segment, segment) && past(segment + 1, segment);
  };
  return lies_on(1) || lies_on(-1);
}

// Calls visit(i, position, segments) with those that may pull on each sample, in order. Where shoulders are wide, each
// small square of the patch has a shorter list of its own.
void each_pulled(const Polyline& line, const Patch& patch, double range, auto visit) {
  constexpr Index kSide = 8;
  const Box whole = patch.box();
  Nearby nearby(line, whole, range);
  if (patch.on_planet() || length(whole.size()) > 8 * range) {
    return patch.each([&](Index i, auto position, float&) { visit(i, position, nearby.at(position)); });
  }
  const std::span<const Index> shared = nearby.at(whole.low);
  std::vector<Index> own;
  own.reserve(shared.size());
  for (Index north = 0; north < patch.out.height(); north += kSide) {
    for (Index west = 0; west < patch.out.width(); west += kSide) {
      const Index south = std::min(north + kSide, patch.out.height()) - 1;
      const Index east = std::min(west + kSide, patch.out.width()) - 1;
      const Box box{{patch.x[west], patch.y[south]}, {patch.x[east], patch.y[north]}};
      own.clear();
      std::ranges::copy_if(shared, std::back_inserter(own), [&](Index i) { return !passes_by(line, i, box); });
      for (Index r = north; r <= south; ++r) {
        for (Index c = west; c <= east; ++c) {
          visit(r * Patch::kSide + c, Vec2{patch.x[c], patch.y[r]}, std::span<const Index>(own));
        }
      }
    }
  }
}

// For each patch within `margin` of the route, calls gather(patch as seen, sums) for each copy, then
// sets each sample to finish(its sum).
template <class Sum>
void paint(const Route& route, const Block& block, double margin, auto gather, auto finish) {
  const Polyline& line = route.spline.line();
  for_each_patch(block, [&](const Patch& patch) {
    std::vector<Sum> sums;
    route.copies.each(patch, line.bounds().grown(margin), [&](const Patch& seen) {
      if (line.near(seen.box().grown(margin)).empty()) return;
      sums.resize(Patch::kSide * Patch::kSide);
      gather(seen, sums);
    });
    if (!sums.empty()) patch.each_sample([&](Index i, float& out) { out = float(finish(sums[i])); });
  });
}

// Calls visit(position, station) in order. A planet's paths are too long for any fixed number of posts, so there they
// thin out with the grid.
void each_post(const Route& route, const Box& box, const Grid& grid, auto visit) {
  constexpr double kPostsPerReach = 16;
  constexpr double kMostPosts = 1 << 18;
  constexpr double kMostPerCell = 8;
  const double length = route.spline.length();
  const double closest = grid.planet ? grid.ground_spacing() / kMostPerCell : length / kMostPosts;
  const double count = std::ceil(length / std::max(route.reach() / kPostsPerReach, closest));
  Index i = 0;
  for (const Range stretch : route.spline.stretches_in(box)) {
    const Index end = std::min(Index(stretch.high / length * count) + 1, Index(count));
    for (i = std::max(i, Index(stretch.low / length * count)); i < end; ++i) {
      const double station = length * (double(i) + 0.5) / count;
      const Vec3 position = route.spline.position_at(station);
      if (box.meets(Box::at(position))) visit(position, station);
    }
  }
}

// The share of a height that is the posts', where the pulls add up to `sum`.
double posts_share(double sum, const Pull& pull, const Edge& edge, const Datum& datum) {
  const double out = (datum.arc(pull.distance(sum)) - edge.start()) / edge.width - Pull::kNearest * 2;
  return maths::smoothstep(out / kHandover);
}

double cover_of(double sum, const Pull& pull, const Edge& edge, const Datum& datum) {
  return sum > 0 ? edge.across(std::max(datum.arc(pull.distance(sum)), 0.0)) : 0;
}

// The weighted mean of posts at each sample of a patch, as a rise over a height of the sample's own.
struct PostMeans {
  Patch::Array<double> x{}, y{}, z{};
  Patch::Array<float> own{}, weight{}, rise{};

  // Pull::at, with one division.
  template <bool OnPlanet>
  void add(Vec3 post, float height, const Pull& pull, Index count) {
    const double scale = 1 / (pull.end - pull.start);
    const auto start = float(pull.start * scale);
    const auto per_metre = float(scale);
#pragma omp simd
    for (Index i = 0; i < count; ++i) {
      float squared = maths::square(float(x[i] - post.x)) + maths::square(float(y[i] - post.y));
      if constexpr (OnPlanet) squared += maths::square(float(z[i] - post.z));
      const float out = std::sqrt(squared) * per_metre - start;
      const float t = out > float(Pull::kNearest) ? out : float(Pull::kNearest);
      const float strength = maths::square((t < 1 ? 1 - t : 0) / t);
      weight[i] += strength;
      rise[i] += strength * (height - own[i]);
    }
  }
};

}  // namespace

void Route::operator()(const Block& block) const {
  const Edge edge(half_width, reach(), block.grid);
  const Datum& datum = spline.datum();
  const Pull pull = Pull::between(edge.start(), edge.end(), datum);
  const double margin = pull.end + fringe(block.grid);
  const auto gather = [&](const Patch& seen, std::span<double> sums) {
    each_pulled(spline.line(), seen, margin, [&](Index i, auto position, std::span<const Index> nearby) {
      spline.line().pulls(position, nearby, pull, [&](double strength, Index, double) { sums[i] += strength; });
    });
  };
  paint<double>(*this, block, margin, gather, [&](double sum) { return cover_of(sum, pull, edge, datum); });
}

std::vector<Earthworks::Post> Earthworks::posts_in(const Box& box, const Grid& grid) const {
  std::vector<Post> posts;
  each_post(route_, box, grid, [&](Vec3 position, double station) { posts.push_back({position, line_.at(station)}); });
  return posts;
}

void Earthworks::apply(const Block& block) const {
  struct Sum {
    Mean abreast;
    Mean posts;
  };
  const Spline& spline = route_.spline;
  const Edge edge(route_.half_width, route_.reach(), block.grid);
  const Pull pull = Pull::between(edge.start(), edge.end(), spline.datum());
  const Pull post_pull{pull.start, pull.end * kPostReach};
  const double margin = post_pull.end + fringe(block.grid);

  const auto gather = [&](const Patch& seen, std::span<Sum> sums) {
    const std::vector<Post> posts = posts_in(seen.box().grown(margin), block.grid);
    each_pulled(spline.line(), seen, margin, [&](Index i, auto position, std::span<const Index> nearby) {
      spline.line().pulls(position, nearby, pull, [&](double strength, Index segment, double share) {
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
    return maths::lerp(sum.abreast.value(), sum.posts.value(),
                       posts_share(sum.abreast.weight, pull, edge, spline.datum()));
  });
}

std::vector<Flank> flanks_of(const Route& route, const GradeLine& line, const Patch& patch, const Grid& grid) {
  const Spline& spline = route.spline;
  const Polyline& centre = spline.line();
  const Edge edge(route.half_width, route.reach(), grid);
  const Pull pull = Pull::between(edge.start(), edge.end(), spline.datum());
  const Pull post_pull{pull.start, pull.end * kPostReach};
  const double margin = 1.001 * post_pull.end + fringe(grid);
  std::vector<Flank> flanks(Patch::kSide * Patch::kSide);
  Patch::Array<double> pulled{};
  route.copies.each(patch, centre.bounds().grown(margin), [&](const Patch& seen) {
    each_pulled(centre, seen, pull.end + fringe(grid), [&](Index i, auto position, std::span<const Index> nearby) {
      centre.pulls(position, nearby, pull, [&](double strength, Index segment, double share) {
        const Vec3 offset = in_space(position) - (centre.point(segment) + centre.step(segment) * share);
        flanks[i].away = flanks[i].away + offset * (strength / std::max(length(offset), kSamePlace));
        flanks[i].top += strength * line.at(spline.station_abreast(position, segment, share));
        pulled[i] += strength;
      });
    });
  });
  const auto means = std::make_unique<PostMeans>();
  for (std::size_t i = 0; i < flanks.size(); ++i) {
    if (!(pulled[i] > 0)) continue;
    const double scale = 1 / pulled[i];
    flanks[i] = {flanks[i].top * scale, cover_of(pulled[i], pull, edge, spline.datum()), flanks[i].away * scale};
    means->own[i] = float(flanks[i].top);
  }
  route.copies.each(patch, centre.bounds().grown(margin), [&](const Patch& seen) {
    seen.each([&](Index i, auto position, float&) {
      const Vec3 point = in_space(position);
      std::tie(means->x[i], means->y[i], means->z[i]) = std::tie(point.x, point.y, point.z);
    });
    const Index count = seen.out.height() * Patch::kSide;
    const Box box = seen.box();
    each_post(route, box.grown(margin), grid, [&](Vec3 post, double station) {
      if (length(post - box.centre()) > margin + 0.5 * length(box.size())) return;
      const auto height = float(line.at(station));
      const auto add = [&](hydrology::Cell) {
        grid.planet ? means->add<true>(post, height, post_pull, count)
                    : means->add<false>(post, height, post_pull, count);
      };
      hydrology::run_rows_widest(add, 0, 1);
    });
  });
  for (std::size_t i = 0; i < flanks.size(); ++i) {
    if (!(pulled[i] > 0)) continue;
    flanks[i].top += posts_share(pulled[i], pull, edge, spline.datum()) * means->rise[i] / (means->weight[i] + kTrace);
  }
  return flanks;
}

}  // namespace esker::shapes
