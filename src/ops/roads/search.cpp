#include "ops/roads/search.h"

#include <bit>
#include <queue>
#include <utility>

#include "ops/roads/beam.h"

namespace esker::roads {
namespace {

constexpr int kHeadings = 1024;
constexpr int kFullLock = kHeadings / 8;  // The turn in one stride at the least radius.
constexpr std::array kTurns{0, 16, -16, 32, -32, 64, -64, kFullLock, -kFullLock};
constexpr int kSectors = 32;  // Of heading, in each cell.
constexpr int kStatesInCell = 2 * kSectors;
constexpr double kLongestPace = 10;   // Metres between the places on an arc at which the ground is read.
constexpr double kApproach = 4;       // Strides from a waypoint within which one arc may run straight to it.
constexpr float kOnBuilt = 1.5;       // Metres that it may lie from the survey of a pad or road that it meets.
constexpr float kLevelPart = 0.98F;   // Of Survey::Spot::built.
constexpr double kLanding = 4;        // Half widths.
constexpr double kCautious = 2;       // Strides round a caution.
constexpr double kCell = 0.72;        // Strides. Each leaves its cell.
constexpr double kGreed = 1.2;        // The heuristic's weight.
constexpr double kBendCost = 9;       // Of a metre at full lock.
constexpr double kSwerveCost = 2;     // Of steering from straight to full lock, in strides.
constexpr double kDebtCost = 3;       // Of each metre that it takes to climb back to the ground.
constexpr double kCrossingCost = 60;  // Of each stream, however narrow.

Vec2 turned(Vec2 vector, Vec2 by) { return {vector.x * by.x - vector.y * by.y, vector.x * by.y + vector.y * by.x}; }

struct State {
  Vec2 at;
  float cost = 0;
  float estimate = 0;  // Of the whole road by way of it.
  float height = 0;    // Of a road that has kept as near to the ground as it could, with no foresight.
  float lowest = 0;    // Of any road that could be built this far.
  float highest = 0;
  float wet = 0;      // Metres since it was last on dry land.
  float landing = 0;  // Metres for which it must stay level, having left a pad or road.
  std::int32_t parent = -1;
  std::int32_t jump = -1;  // A farther ancestor, so that any is found in a few steps (Myers 1983).
  std::int32_t strides = 0;
  std::int16_t heading = 0;
  std::int16_t turn = 0;
  std::int16_t leg = 0;
  bool on_built = false;
  bool closed = false;
};

// A place on an arc, and the direction there.
struct Pace {
  Vec2 offset;
  Vec2 ahead;
};

class Search {
 public:
  Search(Survey& survey, const Standard& standard, std::span<const Waypoint> waypoints, std::span<const Leg> legs,
         std::span<const Caution> cautions);

  Found run(const Progress& progress);

 private:
  struct Stage {
    float beyond = 0;  // The estimate for the legs after it.
    Index columns = 0;
    std::vector<std::int32_t> cells;  // Where each one's states start in `slots_`; 0 if it has none.
    Index tried = 0;
    float least = HUGE_VALF;  // Left to go, from `nearest`.
    Vec2 nearest;
  };

  float land(State& state, const Survey::Spot& spot, float run) const;
  std::optional<Survey::Spot> advance(State& state, Vec2 to, Vec2 ahead, double run);
  double steering(double lock, int before, double run) const;
  void stride(std::int32_t from, std::size_t move);
  void approach(std::int32_t from);
  State child_of(std::int32_t parent) const;
  void offer(State state, const Survey::Spot& spot);
  void open(std::int32_t index);
  std::int32_t& slot_of(const State& state, bool lags);
  std::uint64_t plot_of(const State& state) const;
  bool crowds_itself(const State& state) const;
  Found trace(std::int32_t last) const;

  Survey& survey_;
  const Standard& standard_;
  std::span<const Waypoint> waypoints_;
  std::span<const Leg> legs_;
  std::span<const Caution> cautions_;
  double stride_;
  double bearing_;                                      // Of heading 0, in turns from east.
  std::vector<Vec2> directions_;                        // Of each heading. The first leads straight to waypoint 1.
  std::array<std::vector<Pace>, kTurns.size()> paces_;  // Of each turn, from the origin along x.
  std::vector<Stage> stages_;
  std::vector<State> states_;
  std::vector<std::int32_t> slots_ = std::vector<std::int32_t>(1);
  // An estimate's bits, then a state's index: these sort by estimate, and ties by age.
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> open_;
};

Search::Search(Survey& survey, const Standard& standard, std::span<const Waypoint> waypoints, std::span<const Leg> legs,
               std::span<const Caution> cautions)
    : survey_(survey),
      standard_(standard),
      waypoints_(waypoints),
      legs_(legs),
      cautions_(cautions),
      stride_(stride_of(standard)),
      directions_(kHeadings),
      stages_(legs.size()) {
  const Vec2 first = waypoints[1].at - waypoints[0].at;
  bearing_ = maths::atan2(first.y, first.x) / (2 * maths::kPi) + 1;
  for (int i = 0; i < kHeadings; ++i) {
    directions_[i] = turned(first * (1 / length(first)), maths::direction(double(i) / kHeadings));
  }
  const auto count = Index(std::clamp(std::ceil(stride_ / kLongestPace), 2.0, 32.0));
  for (std::size_t move = 0; move < kTurns.size(); ++move) {
    const Arc arc{{}, {1, 0}, stride_, double(kTurns[move]) / kHeadings};
    for (Index k = 1; k <= count; ++k) {
      paces_[move].push_back({arc.at(double(k) / double(count)), arc.ahead(double(k) / double(count))});
    }
  }
  for (std::size_t i = legs.size(); i-- > 0;) {
    if (i > 0) stages_[i - 1].beyond = stages_[i].beyond + legs[i].to_go.at(waypoints[i].at);
    stages_[i].nearest = waypoints[i].at;
  }
}

// A road is level for some way on each side of a pad or junction. Gives the most that it may climb in the next `run`
// metres, to `spot`, or less than 0 if it could not have levelled out for it.
float Search::land(State& state, const Survey::Spot& spot, float run) const {
  constexpr float kNearEnough = 0.5F;  // Metres.
  const auto grade = float(standard_.grade);
  const auto landing = float(kLanding * standard_.half_width);
  const bool was_on = std::exchange(state.on_built, spot.built > kLevelPart);
  if (state.on_built) {
    const float lost = std::min(grade * (landing - run), (state.highest - state.lowest) / 2) - kNearEnough;
    const bool fits = spot.ground >= state.lowest + lost && spot.ground <= state.highest - lost;
    return was_on || fits ? grade * run : -1;
  }
  if (was_on) {
    state.lowest = state.highest = state.height;
    state.landing = landing;
  }
  const float level = std::min(state.landing, run);
  state.landing -= level;
  return grade * (run - level);
}

// Carries the road `run` metres on. Gives the land there, unless no road can be built on it.
std::optional<Survey::Spot> Search::advance(State& state, Vec2 to, Vec2 ahead, double run) {
  const shapes::Box& box = legs_[state.leg].box;
  if (!box.meets(shapes::Box::at(shapes::in_space(to)))) return {};
  const Survey::Spot spot = survey_.at(to);
  const double side = std::abs(cross(ahead, spot.gradient));
  auto deepest = float(standard_.deepest);
  for (const Caution& caution : cautions_) {
    if (dot(to - caution.at, to - caution.at) < maths::square(kCautious * stride_)) deepest -= caution.less;
  }
  const float room = std::min(deepest - float(side * standard_.half_width), kOnBuilt + 6 * deepest * (1 - spot.built));
  const float climb = land(state, spot, float(run));
  if (climb < 0) return {};
  const float floor = spot.water + float(kFreeboard);
  state.lowest = std::max({state.lowest - climb, spot.ground - room, floor});
  state.highest = std::min(state.highest + climb, spot.ground + room);
  if (!(state.lowest <= state.highest) || std::isnan(room)) return {};
  state.height =
      std::clamp(std::clamp(spot.ground, state.height - climb, state.height + climb), state.lowest, state.highest);
  double cost = run * (standard_.cost_across(side) + standard_.cost_at(state.height - spot.ground));
  // Each metre of a span costs more than the last, so that a river is crossed squarely.
  if (spot.wet()) cost += run * kWetCost * std::min(0.5 + state.wet / 6, 4.0) + (state.wet == 0 ? kCrossingCost : 0);
  state.wet = spot.wet() ? state.wet + float(run) : 0;
  if (state.wet > kLongestBridge) return {};
  state.cost += float(cost);
  state.at = to;
  return spot;
}

// `lock` is the share of the sharpest bend, and `before` the last stride's turn.
double Search::steering(double lock, int before, double run) const {
  return kBendCost * run * (lock * lock + std::abs(lock)) / 2 +
         kSwerveCost * stride_ * std::abs(lock - double(before) / kFullLock);
}

State Search::child_of(std::int32_t parent) const {
  const State& from = states_[parent];
  const State& far = states_[from.jump];
  State child = from;
  child.parent = parent;
  child.jump = from.strides - far.strides == far.strides - states_[far.jump].strides ? far.jump : parent;
  child.closed = false;
  ++child.strides;
  return child;
}

void Search::stride(std::int32_t from, std::size_t move) {
  State next = child_of(from);
  const Vec2 start = next.at;
  const Vec2 ahead = directions_[next.heading];
  std::optional<Survey::Spot> spot;
  for (const Pace& pace : paces_[move]) {
    spot = advance(next, start + turned(pace.offset, ahead), turned(pace.ahead, ahead),
                   stride_ / double(paces_[move].size()));
    if (!spot) return;
  }
  next.cost += float(steering(double(kTurns[move]) / kFullLock, next.turn, stride_));
  next.turn = std::int16_t(kTurns[move]);
  next.heading = std::int16_t((next.heading + next.turn + kHeadings) % kHeadings);
  if (spot) offer(next, *spot);
}

// Tries the one arc that leads from a state to the end of its leg.
void Search::approach(std::int32_t from) {
  State next = child_of(from);
  const Waypoint& goal = waypoints_[next.leg + 1];
  const Vec2 way = goal.at - next.at;
  const bool beeline = next.strides == 1 && next.heading == 0;
  if ((length(way) > kApproach * stride_ && !beeline) || dot(way, directions_[next.heading]) <= 0) return;
  const Arc arc = Arc::to(next.at, directions_[next.heading], goal.at);
  const double lock = arc.turns * 2 * maths::kPi * standard_.radius / arc.length;
  if (std::abs(lock) > 1) return;
  const auto count = Index(std::ceil(arc.length / stride_ * double(paces_[0].size())));
  std::optional<Survey::Spot> spot;
  for (Index k = 1; k <= count; ++k) {
    const double share = double(k) / double(count);
    spot = advance(next, k < count ? arc.at(share) : goal.at, arc.ahead(share), arc.length / double(count));
    if (!spot) return;
  }
  // The heuristic runs high, so a beeline over anything but plain ground would win unfairly.
  if (length(way) > kApproach * stride_ && next.cost > kGreed * arc.length) return;
  if (goal.height) {
    const auto height = float(*goal.height);
    if (height < next.lowest || height > next.highest) return;
    // It must have left the ground some way back to get there.
    const double gap = std::abs(height - next.height);
    next.cost += float(standard_.cost_at(gap) * gap / standard_.grade / 3);
    next.height = next.lowest = next.highest = height;
  }
  next.cost += float(steering(lock, next.turn, arc.length));
  next.turn = std::int16_t(std::round(lock * kFullLock));
  next.heading = std::int16_t((next.heading + int(std::round(arc.turns * kHeadings)) + kHeadings) % kHeadings);
  if (++next.leg < std::ssize(legs_) && spot) return offer(next, *spot);
  next.estimate = next.cost;
  states_.push_back(next);
  open(std::int32_t(states_.size() - 1));
}

std::int32_t& Search::slot_of(const State& state, bool lags) {
  Stage& stage = stages_[state.leg];
  const shapes::Box& box = legs_[state.leg].box;
  const double cell = kCell * stride_;
  if (stage.cells.empty()) {
    stage.columns = Index(box.size().x / cell) + 1;
    stage.cells.resize(stage.columns * (Index(box.size().y / cell) + 1));
  }
  const Vec2 offset = state.at - box.low.ground();
  std::int32_t& first = stage.cells[Index(offset.y / cell) * stage.columns + Index(offset.x / cell)];
  if (first == 0) {
    first = std::int32_t(slots_.size());
    slots_.resize(slots_.size() + kStatesInCell, -1);
  }
  const int sector = (state.heading * kSectors + kHeadings / 2) / kHeadings % kSectors;
  return slots_[first + 2 * sector + int(lags)];
}

// For the beam: a square of some cells, and an eighth of the compass.
std::uint64_t Search::plot_of(const State& state) const {
  constexpr double kPlot = 3;  // Strides.
  const Vec2 at = (state.at - legs_[state.leg].box.low.ground()) * (1 / (kPlot * stride_));
  return std::uint64_t(state.leg) << 48 | std::uint64_t(at.y) << 28 | std::uint64_t(at.x) << 8 |
         std::uint64_t(state.heading * 8 / kHeadings);
}

// Keeps a state, unless its cell has a better one.
void Search::offer(State state, const Survey::Spot& spot) {
  // The heuristic is of a road on the ground. One that has fallen behind it has that height still to make up.
  const double lag = std::abs(state.height - spot.ground);
  const double debt = kDebtCost * lag / standard_.grade * standard_.cost_across(length(spot.gradient));
  const double left = legs_[state.leg].to_go.at(state.at, bearing_ + double(state.heading) / kHeadings) + debt +
                      stages_[state.leg].beyond;
  state.estimate = state.cost + float(kGreed * left);
  if (!(state.estimate < HUGE_VALF)) return;
  std::int32_t& slot = slot_of(state, lag > standard_.deepest / 3);
  if (slot < 0) {
    slot = std::int32_t(states_.size());
    states_.push_back(state);
  } else if (!states_[slot].closed && state.estimate < states_[slot].estimate) {
    states_[slot] = state;
  } else {
    return;
  }
  open(slot);
}

void Search::open(std::int32_t index) {
  open_.push(std::uint64_t(std::bit_cast<std::uint32_t>(states_[index].estimate)) << 32 | std::uint64_t(index));
}

// Whether it lies too near an earlier stretch for a bank between them. It may cross an earlier leg on the level.
bool Search::crowds_itself(const State& state) const {
  constexpr int kHairpin = 4;  // Strides. Anything nearer along the road is on the same bend.
  const double width = 2 * standard_.half_width;
  const double range = width + 4 * standard_.deepest / standard_.bank;
  const State* other = &state;
  for (int wanted = state.strides - kHairpin; wanted >= 0;) {
    while (other->strides > wanted) {
      other = &states_[states_[other->jump].strides >= wanted ? other->jump : other->parent];
    }
    const double apart = length(other->at - state.at);
    const double rise = std::abs(other->height - state.height);
    const bool meets = other->leg != state.leg && rise < 2 * standard_.grade * (stride_ + apart);
    if (!meets && apart < std::min(std::max(width, stride_) + rise / standard_.bank, range)) return true;
    wanted -= std::max(int((apart - range) / stride_), 1);
  }
  return false;
}

Found Search::trace(std::int32_t last) const {
  std::vector<const State*> chain{&states_[last]};
  while (chain.back()->parent >= 0) chain.push_back(&states_[chain.back()->parent]);
  Found found;
  for (std::size_t i = chain.size() - 1; i > 0; --i) {
    found.arcs.push_back(Arc::to(chain[i]->at, directions_[chain[i]->heading], chain[i - 1]->at));
    if (chain[i - 1]->leg != chain[i]->leg) found.waypoints.push_back(found.arcs.size());
  }
  return found;
}

Found Search::run(const Progress& progress) {
  const auto height = float(waypoints_[0].height.value_or(0));
  for (int heading = 0; heading < kHeadings; heading += kTurns[1]) {
    states_.push_back({.at = waypoints_[0].at,
                       .height = height,
                       .lowest = height,
                       .highest = height,
                       .jump = std::int32_t(states_.size()),
                       .heading = std::int16_t(heading),
                       .on_built = survey_.at(waypoints_[0].at).built > kLevelPart});
    open(states_.back().jump);
  }
  std::size_t farthest = 0;
  Beam beam(legs_[0].to_go.at(waypoints_[0].at) + stages_[0].beyond, stride_);
  while (!open_.empty() || beam.holds_any()) {
    if (open_.empty()) {
      for (const std::int32_t index : beam.widen()) open(index);
      continue;
    }
    const auto index = std::int32_t(open_.top() & 0xffffffff);
    open_.pop();
    if (states_[index].closed) continue;
    const State state = states_[index];
    if (state.leg == std::ssize(legs_)) return trace(index);
    if (state.estimate == HUGE_VALF) continue;
    const double left = (state.estimate - state.cost) / kGreed;
    const bool is_start = state.strides == 0;  // It has no estimate.
    if (!is_start && beam.holds_back(index, left, plot_of(state))) continue;
    if (crowds_itself(state)) {
      states_[index].estimate = HUGE_VALF;  // Another may take its place.
      continue;
    }
    states_[index].closed = true;
    if (!is_start) beam.count(left, plot_of(state));
    farthest = std::max<std::size_t>(farthest, state.leg);
    Stage& stage = stages_[state.leg];
    if (++stage.tried > kMostStates) break;
    if (stage.tried % 4096 == 0) progress.check();
    if (left < stage.least && !is_start) {
      stage.least = float(left);
      stage.nearest = state.at;
    }
    approach(index);
    for (std::size_t move = 0; move < kTurns.size(); ++move) {
      if (std::abs(kTurns[move] - state.turn) <= kFullLock) stride(index, move);
    }
  }
  return {.leg = farthest,
          .nearest = stages_[farthest].nearest,
          .tried = std::ranges::max_element(stages_, {}, &Stage::tried)->tried};
}

}  // namespace

Found search(Survey& survey, const Standard& standard, std::span<const Waypoint> waypoints, std::span<const Leg> legs,
             std::span<const Caution> cautions, const Progress& progress) {
  return Search(survey, standard, waypoints, legs, cautions).run(progress);
}

}  // namespace esker::roads
