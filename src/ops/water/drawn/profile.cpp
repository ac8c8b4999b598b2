// The water's level along each river. It is the lowest ground met so far, so it cuts through what rises in its way and
// dams nothing. Only a pin, or water that it must reach, holds it up over the ground.
#include <fmt/format.h>

#include "core/maths.h"
#include "ops/water/drawn/draft.h"

namespace esker::drawn {
namespace {

constexpr double kUsualFall = 0.002;
constexpr double kLeastFall = 0.0001;
constexpr double kSteepestRamp = 0.12;  // Against the ground, down from a level that is held or down to one.

class Grader {
 public:
  explicit Grader(Draft& draft) : draft_(draft), order_(draft.from_sources()) {
    for (const DraftRiver& river : draft.rivers) {
      std::vector<double>& caps = caps_.emplace_back();
      caps.reserve(river.stakes.size());
      for (const Stake& stake : river.stakes) caps.push_back(cap_of(stake));
      looped_.emplace_back(river.stakes.size());
    }
    find_loops();
  }

  void run() {
    constexpr int kRounds = 4;  // A crossing or a lake that is lowered bears on rivers that were graded before it.
    for (int round = 0; round < kRounds; ++round) {
      for (const std::size_t r : order_) descend(r);
      for (const auto& [one, other] : draft_.crossings) {
        const double level = std::min(stake(one).level, stake(other).level);
        for (const Junction& at : {one, other}) lower(at, level);
      }
    }
    for (const std::size_t r : order_) {
      descend(r);
      ease(r);
    }
    for (auto r = order_.rbegin(); r != order_.rend(); ++r) hold_up(*r);
  }

 private:
  // A level that a stake must have.
  struct Held {
    double level = 0;
    std::string what;  // For messages.
  };

  const Stake& stake(const Junction& at) const { return draft_.rivers[at.river].stakes[at.stake]; }

  // Water that comes back to where it has been cannot have fallen on the way. So it is with a river that crosses
  // itself, and with two that cross twice in opposite directions. Crossings come in order along the first river.
  void find_loops() {
    const auto mark = [&](const Junction& from, const Junction& to) {
      for (std::size_t i = from.stake; i <= to.stake; ++i) looped_[from.river][i] = true;
    };
    const std::pair<Junction, Junction>* lowest = nullptr;  // So far, on the second river of this pair.
    for (const auto& crossing : draft_.crossings) {
      const auto& [one, other] = crossing;
      if (one.river == other.river) {
        mark(one, other);
      } else if (lowest == nullptr || lowest->first.river != one.river || lowest->second.river != other.river ||
                 lowest->second.stake <= other.stake) {
        lowest = &crossing;
      } else if (lowest->second.stake > other.stake + 4) {
        mark(lowest->first, one);
        mark(other, lowest->second);
      }
    }
  }

  double cap_of(const Stake& stake) const {
    if (stake.still > hydrology::kDry) return stake.still;
    return std::isnan(stake.lowest) ? HUGE_VAL : std::max(stake.lowest - stake.bank, draft_.brief.sea);
  }

  std::optional<double> held_level(const Stake& stake) const {
    return stake.lake ? std::optional(draft_.lakes[*stake.lake].level) : stake.pin;
  }

  void descend(std::size_t r) {
    DraftRiver& river = draft_.rivers[r];
    std::vector<Stake>& stakes = river.stakes;
    const std::vector<double>& caps = caps_[r];
    double level = *std::ranges::find_if(caps.begin(), caps.end() - 1, [](double cap) { return cap < HUGE_VAL; });
    double raised = 0;    // Metres over the cap.
    double level_to = 0;  // Metres from the source: a lake's water crosses its rim before it falls.
    for (std::size_t i = 0; i < stakes.size(); ++i) {
      Stake& stake = stakes[i];
      const double run = i > 0 ? stake.along - stakes[i - 1].along : 0;
      if (stake.lake) {
        DraftLake& lake = draft_.lakes[*stake.lake];
        if (!lake.stated && i > 0 && !stakes[i - 1].lake && river.kind == Course::Kind::drawn) {
          lake.level = std::min(lake.level, std::max(level, draft_.brief.sea + 1));
        }
        level_to = stake.along + 2 * lake.beach + 4 * draft_.step;
      }
      if (const std::optional<double> held = held_level(stake)) {
        level = *held;
      } else if (stake.along > level_to || level_to == 0) {
        const bool is_level = stake.still > hydrology::kDry || looped_[r][i];
        const double fall = is_level ? 0 : kUsualFall * std::min(1.0, 5 / stake.half);
        double wanted = caps[i] + std::max(raised - kSteepestRamp * run, 0.0);
        // A sheer fall would undercut the rim.
        if (level_to > 0 && stake.along < level_to + 20 * draft_.step) {
          wanted = std::max(wanted, level - kSteepestRamp * run - std::max(0.0, stakes[i - 1].ground - stake.ground));
        }
        level = std::min(level - fall * run, wanted);
      }
      level = std::max(level, draft_.brief.sea);
      raised = std::max(level - caps[i], 0.0);
      stake.level = level;
    }
    if (river.trunk) lower(*river.trunk, level);
  }

  // Lets a river down to other water that meets it lower than it lies.
  void lower(const Junction& at, double level) {
    const std::vector<Stake>& stakes = draft_.rivers[at.river].stakes;
    std::vector<double>& caps = caps_[at.river];
    const double sunk = cap_of(stakes[at.stake]) - level;
    for (std::size_t i = at.stake + 1; i-- > 0 && sunk > 0;) {
      const double ramp = level + kSteepestRamp * (stakes[at.stake].along - stakes[i].along);
      caps[i] = std::min(caps[i], std::max(ramp, cap_of(stakes[i]) - sunk));
    }
  }

  // Rounds the brink of each step.
  void ease(std::size_t r) {
    std::vector<Stake>& stakes = draft_.rivers[r].stakes;
    for (int pass = 0; pass < 60; ++pass) {
      for (std::size_t i = 1; i + 1 < stakes.size(); ++i) {
        Stake& stake = stakes[i];
        const bool stays = is_sill(stakes, i) || looped_[r][i];
        if (held_level(stake) || held_level(stakes[i + 1]) || stake.still > hydrology::kDry || stays) continue;
        stake.level = std::min(stake.level, (stakes[i - 1].level + 2 * stake.level + stakes[i + 1].level) / 4);
      }
    }
  }

  std::optional<Held> held_at(const DraftRiver& river, std::size_t i) const {
    const Stake& own = river.stakes[i];
    if (own.lake) {
      const DraftLake& lake = draft_.lakes[*own.lake];
      return Held{lake.level, "the lake of " + draft_.brief.sketches[lake.sketch]->layer->label};
    }
    if (i + 1 == river.stakes.size() && river.trunk && !own.pin)
      return Held{stake(*river.trunk).level, "the river that it joins"};
    if (i + 1 == river.stakes.size() && river.joins) return Held{(*draft_.found)[*river.joins].surface, ""};
    if (own.pin) return Held{*own.pin, fmt::format("point {}", own.point)};
    // It backs up to one of erosion's lakes that lies only a little higher.
    constexpr double kMostBackedUp = 5;
    const auto is_lower = [&](const Stake& other) { return held_level(other).value_or(HUGE_VAL) < own.still; };
    if (i + 1 == river.stakes.size() && own.still > hydrology::kDry && own.level > own.still - kMostBackedUp &&
        std::ranges::none_of(river.stakes, is_lower)) {
      return Held{own.still, "the lake that it ends in"};
    }
    return {};
  }

  // From the mouth up: no stake lies under one that is downstream of it.
  void hold_up(std::size_t r) {
    DraftRiver& river = draft_.rivers[r];
    std::vector<Stake>& stakes = river.stakes;
    std::optional<Held> below;
    double least = -HUGE_VAL;
    double sunk = 0;  // Metres by which the stake below was lowered to a level that is held.
    for (std::size_t i = stakes.size(); i-- > 0;) {
      Stake& stake = stakes[i];
      const double run = i + 1 < stakes.size() ? stakes[i + 1].along - stake.along : 0;
      if (std::optional<Held> held = held_at(river, i)) {
        if (below && below->level > held->level + 1e-3 && river.kind == Course::Kind::drawn) {
          draft_.fail(river.sketch, river.name,
                      fmt::format("the river would rise from {:g} m at {} to {:g} m at {}", held->level, held->what,
                                  below->level, below->what),
                      "a river runs from its first point to its last: change one of those levels, or leave it out");
        }
        const double natural = i > 0 && !held_level(stakes[i - 1]) ? stakes[i - 1].level : held->level;
        sunk = std::max(natural - held->level, 0.0);
        stake.level = least = held->level;
        below = std::move(held);
        continue;
      }
      sunk = std::max(sunk - kSteepestRamp * run, 0.0);
      stake.level -= sunk;
      if (stake.still == hydrology::kDry && !looped_[r][i]) least += kLeastFall * run;
      stake.level = least = std::max(stake.level, least);
    }
    // That least fall may have lifted a stake over one that is held upstream.
    for (std::size_t i = 1; i < stakes.size(); ++i) stakes[i].level = std::min(stakes[i].level, stakes[i - 1].level);
    for (Stake& stake : stakes) {
      if (stake.still > hydrology::kDry && stake.level < stake.still - 0.5) {
        float& lowered = draft_.lowered_lakes.try_emplace(stake.still, stake.still).first->second;
        lowered = std::min(lowered, float(stake.level));
      }
      const bool is_tidal = stake.level <= draft_.brief.sea + 0.1;
      if (!stake.lake) stake.afloat = is_tidal || (stake.ground < stake.level && stake.level <= stake.still + 0.01);
    }
  }

  Draft& draft_;
  std::vector<std::size_t> order_;
  std::vector<std::vector<double>> caps_;  // The highest level that would leave each stake's floor in the ground.
  std::vector<std::vector<bool>> looped_;
};

}  // namespace

void survey_floor(const Draft& draft, DraftRiver& river) {
  constexpr std::array kAcross{-1.0, -0.5, 0.0, 0.5, 1.0};
  std::vector<Stake>& stakes = river.stakes;
  std::vector<Vec2> points;
  points.reserve(stakes.size() * kAcross.size());
  for (std::size_t i = 0; i < stakes.size(); ++i) {
    const Vec2 left = left_of(unit_of(stakes[std::min(i + 1, stakes.size() - 1)].at - stakes[i > 0 ? i - 1 : 0].at));
    for (const double share : kAcross) points.push_back(stakes[i].at + left * (share * 1.2 * stakes[i].floor));
  }
  const std::vector<double> ground = draft.land.heights(points);
  for (std::size_t i = 0; i < stakes.size(); ++i) {
    Stake& stake = stakes[i];
    stake.lowest = stake.highest = stake.ground;
    for (const double height : std::span(ground).subspan(i * kAcross.size(), kAcross.size())) {
      stake.lowest = std::min(stake.lowest, height);
      stake.highest = std::max(stake.highest, height);
    }
    if (draft.found == nullptr || stake.lake) continue;
    // Erosion's rivers run in trenches, which its ground lacks.
    for (const std::size_t near : draft.found->near(stake.at, 1.2 * stake.floor)) {
      const Found::Node& node = (*draft.found)[near];
      stake.lowest = std::min(stake.lowest, node.surface + stake.bank);
      if (river.kind == Course::Kind::drawn) stake.passing = std::max<double>(stake.passing, node.area);
    }
  }
}

void grade(Draft& draft) { Grader(draft).run(); }

}  // namespace esker::drawn
