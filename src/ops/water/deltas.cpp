// A delta is the union of the lobes along its distributaries, which fork from where a river meets still water.
#include "core/maths.h"
#include "ops/erode/physical/laws.h"
#include "ops/water/floodplain.h"

namespace esker::ops {

using namespace hydrology;

namespace {

constexpr float kLeastSize = 3;     // Square kilometres.
constexpr float kSteepest = 0.05F;  // A river that falls down a cliff builds none.
constexpr float kForeset = 0.2F;
constexpr float kFront = 0.35F;  // The longest run of that slope, in the delta's lengths.
constexpr float kLobe = 0.2F;    // Half the width of the land along the first channel, likewise.
constexpr int kSteps = 30;       // From the apex to the farthest mouth.

struct Distributary {
  Offset from;  // Metres from the apex.
  Offset to;
  int step = 0;
  float flow = 1;  // A share of the river's.
  float worn = 0;  // From 0 at the apex to 1 at its own mouth.
};

void grow(Distributary piece, Offset way, Offset seaward, float stride, Hash id, std::vector<Distributary>& all) {
  const int last = kSteps - int(12 * (1 - piece.flow) * unit(mix(id, 0)));
  const int fork = piece.step + 2 + int(7 * unit(mix(id, 1)));
  for (; piece.step < last; ++piece.step) {
    if (piece.step == fork && piece.flow > 0.14F && piece.step < last - 5) {
      const auto share = float(0.3 + 0.4 * unit(mix(id, 2)));
      for (const float side : {-1.0F, 1.0F}) {
        Distributary branch = piece;
        const float own = side < 0 ? share : 1 - share;
        branch.flow *= own;
        grow(branch, way + way.right() * (1.3F * side * (1 - own)), seaward, stride, mix(id, 3, int(side)), all);
      }
      return;
    }
    way = way + way.right() * (0.3F * wander(std::uint32_t(id), 0.45F * float(piece.step))) + seaward * 0.11F;
    way = way * (1 / way.length());
    piece.from = piece.to;
    piece.to = piece.from + way * stride;
    piece.worn = float(piece.step + 1) / float(last);
    all.push_back(piece);
  }
}

// A line may sink under the water's level some cells before the ground does.
struct Shore {
  static constexpr int kFarthest = 5;  // Cells.

  Shore(const Canvas& canvas, const StreamNode& node, float still) : seaward(heading_of(node)) {
    constexpr Index kRadius = 8;
    const Raster ground = canvas.ground_about(node);
    const auto is_wet = [&](Index c, Index r) { return ground(c + Canvas::kAbout, r + Canvas::kAbout) < still; };
    Site sum;
    for (Index r = -kRadius; r <= kRadius; ++r) {
      for (Index c = -kRadius; c <= kRadius; ++c) {
        if (c * c + r * r <= kRadius * kRadius && is_wet(c, r)) sum = sum + Site{c, r};
      }
    }
    const Offset way{float(sum.column), float(sum.row)};
    if (sum != Site()) seaward = way * (1 / way.length());
    const auto is_wet_at = [&](Index step) {
      return is_wet(std::lround(seaward.x * float(step)), std::lround(seaward.y * float(step)));
    };
    Index step = 1;
    while (step <= kFarthest && !is_wet_at(step)) ++step;
    distance = float(step - 1) * canvas.cell;
    while (step <= Canvas::kAbout && is_wet_at(step)) ++step;
    if (step <= Canvas::kAbout) open = float(step - 1) * canvas.cell - distance;
  }

  Offset seaward;
  float distance = 0;                              // Metres to it,
  float open = std::numeric_limits<float>::max();  // and from there to the far shore.
};

void lay_delta(const Canvas& canvas, const Course& course, Floodplain& plain) {
  constexpr float kCells = Canvas::kReach - Shore::kFarthest;
  const StreamNode& from = course.from;
  const Hash id = mix(1, std::bit_cast<std::uint32_t>(from.floor));
  const float width = river_width(from.size());
  float length = width * float(14 + 16 * unit(id));
  const float reach = length * (1 + kLobe + kFront);
  if (length < plain.spacing || !canvas.suits(reach, kCells) || reach > kCells * canvas.cell) return;
  if (!canvas.is_near(from, Canvas::kReach * canvas.cell)) return;
  const float still = canvas.still_at(course.to);
  if (from.surface <= still || course.to.surface > still) return;

  const Shore shore(canvas, from, still);
  length = lesser(length, 0.4F * shore.open);  // Or it would fill a small lake, and dam its other rivers.
  if (length < 5 * width) return;
  std::vector<Distributary> pieces{{.to = shore.seaward * shore.distance}};
  grow(pieces.front(), shore.seaward + heading_of(from) * 0.5F, shore.seaward, length / kSteps, id, pieces);
  // Each channel runs on through the bar at its mouth.
  const auto bed_of = [&](const Distributary& piece) {
    Distributary bed = piece;
    if (piece.worn >= 1) bed.to = piece.to + (piece.to - piece.from) * 2.5F;
    return bed;
  };
  const float levee = 0.8F * erosion::physical::bank_height(from.size());
  const float deepest = kForeset * kFront * length;
  const float shown = ramp(length / plain.spacing, 1, 4);
  const auto placed = [&](const Distributary& piece) {
    return Segment{canvas.shifted(from, piece.from), canvas.shifted(from, piece.to)};
  };
  std::vector<float> ground(plain.given.size(), kDry);
  for (const Distributary& piece : pieces) {
    const float lobe = kLobe * length * std::sqrt(std::sqrt(piece.flow)) * std::sqrt(1.03F - piece.worn * piece.worn);
    const float first = levee * (0.9F - 0.7F * float(piece.step) / kSteps);
    const float fall = 0.7F * levee / kSteps;
    canvas.each_beside(placed(piece), lobe + kFront * length, [&](Index sample, const Beside& at) {
      const float distance = at.distance + lesser(0.2F * lobe, 14) * plain.broad[sample];
      const float top = first - fall * (at.along + at.distance * kSteps / length);
      const float height = top - kForeset * positive(distance - lobe);
      const float depth = still + levee - plain.given[sample];
      ground[sample] = greater(ground[sample], still + height - daylight(depth, 0.8F * deepest));
    });
  }
  for (const Distributary& piece : pieces) {
    const float half = 0.5F * width * std::sqrt(piece.flow);
    const float drawn = greater(half, 0.75F * plain.spacing);
    canvas.each_beside(placed(bed_of(piece)), 2 * drawn, [&](Index sample, const Beside& at) {
      const float bed = still + levee * (maths::square(at.distance / drawn) - 1);
      ground[sample] = lesser(ground[sample], maths::lerp(still + levee, bed, half / drawn));
      // It cuts through a low shore too.
      const float given = plain.given[sample];
      if (given < still || half < drawn) return;
      plain.cut[sample] = lesser(plain.cut[sample], bed + daylight(given - still, 2.5F * levee));
      plain.pool[sample] = still;
    });
  }
  for (Index sample = 0; sample < std::ssize(ground); ++sample) {
    const float given = plain.given[sample];
    if (!(ground[sample] > given)) continue;
    plain.deposit[sample] = greater(plain.deposit[sample], maths::lerp(given, ground[sample], shown));
    if (canvas.is_finest) plain.may_move(sample, ground[sample] - given);
  }
}

}  // namespace

void lay_deltas(const Canvas& canvas, std::span<const Course> courses, Floodplain& plain) {
  for (const Course& course : courses) {
    if (course.start.slope < kSteepest && course.from.area >= plain.style.threshold && course.from.size() >= kLeastSize)
      lay_delta(canvas, course, plain);
  }
}

}  // namespace esker::ops
