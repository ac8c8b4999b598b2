// A gully is a notch in the ground as it is given, since creep has moved that off the heights of so small a line.
#include "core/maths.h"
#include "ops/erode/physical/laws.h"
#include "ops/water/floodplain.h"

namespace esker::ops {

using namespace hydrology;

namespace {

constexpr float kDeepest = 7.5F;  // Metres.
constexpr float kLargest = 1;     // Square kilometres. A larger stream has its own trench.

// Lengths are in metres.
struct Section {
  Section(const Canvas& canvas, const StreamNode& node, float slope) {
    const float active = ramp(wander(3, 0.06F * node.bends), -0.3F, 0.7F);
    // Incision dies away toward a stream's head, and is least in the rock that resists it.
    const float due = node.incision * (0.7F + 10 * active * std::sqrt(between(slope, 0, 0.5F)));
    const float uneven =
        0.7F + ramp(slope, 0.02F, 0.2F) * (0.2F * wander(4, 0.45F * node.bends) + 0.1F * wander(21, 1.1F * node.bends));
    depth = uneven * ramp(node.area, kLargest, kLargest / 3) * due * kDeepest / erosion::physical::norm(due, kDeepest);
    bed = 0.15F * depth * (1 + wander(5, 0.9F * node.bends));
    left = 0.62F + 0.27F * wander(6, 0.7F * node.bends);
    right = 0.62F + 0.27F * wander(7, 0.7F * node.bends);
    const float swing =
        lesser(0.6F + 0.5F * depth, 2) * (wander(8, 0.8F * node.bends) + 0.5F * wander(22, 2.3F * node.bends));
    middle = canvas.shifted(node, heading_of(node).right() * swing);
  }

  float half() const { return bed + 1.25F * depth / lesser(left, right); }

  StreamNode middle;
  float depth;
  float bed;   // Half the width of its floor.
  float left;  // The slopes of its walls, over those of the ground.
  float right;
};

}  // namespace

void cut_gullies(const Canvas& canvas, std::span<const Course> courses, Floodplain& plain) {
  if (!canvas.suits(kGullyReach, kGullyCells) || canvas.cell >= 2 * kGullyReach) return;
  for (const Course& course : courses) {
    const StreamNode& from = course.from;
    if (from.area >= lesser(plain.style.threshold, kLargest) ||
        !canvas.is_near(from, (Canvas::kReach + 1) * canvas.cell))
      continue;
    const Section first(canvas, from, course.start.slope);
    const Section last(canvas, course.own_end(), course.end.slope);
    const float half = greater(first.half(), last.half());
    // One that is too narrow for the grid is drawn wider and shallower.
    const float shown = lesser(half / (2 * plain.spacing), 1);
    const float reach = 1.45F * half / greater(shown, 1e-3F);
    if (first.depth + last.depth < 0.05F || reach + 3 > (Canvas::kReach - 1) * canvas.cell) continue;
    if (!canvas.is_near(from, reach + 3 + 2 * canvas.cell)) continue;
    canvas.each_beside({first.middle, last.middle}, reach, [&](Index sample, const Beside& at) {
      const auto here = [&](float Section::*member) { return maths::lerp(first.*member, last.*member, at.along); };
      const float wall =
          maths::lerp(here(&Section::left), here(&Section::right), 0.5F + 0.5F * at.right / (at.distance + 1e-6F));
      const float distance =
          shown * at.distance * greater(1 + 0.22F * plain.rough[sample] + 0.3F * plain.broad[sample], 0.7F);
      const float depth =
          eased(here(&Section::depth) - wall * positive(distance - here(&Section::bed)), 0.25F * here(&Section::depth));
      plain.gully[sample] = greater(plain.gully[sample], shown * depth);
      if (canvas.is_finest) plain.may_move(sample, here(&Section::depth));
    });
  }
}

}  // namespace esker::ops
