// A waterway while it is being designed. Each stage has a file of its own, and they run in this order.
#pragma once

#include "ops/water/drawn/found.h"
#include "ops/water/drawn/land.h"

namespace esker::drawn {

// A station, and what decides it.
struct Stake : Station {
  double along = 0;    // Metres from the source.
  double ground = 0;   // On the line.
  double lowest = 0;   // Of the ground across the valley's floor,
  double highest = 0;  // and the highest.
  double passing = 0;  // Square kilometres that the largest of erosion's rivers here drains.
  std::optional<double> pin;
  std::size_t point = 0;            // Its number in the recipe, or 0 if it lies between two.
  std::optional<std::size_t> lake;  // The drawn one that it lies in.
  float still = hydrology::kDry;    // The level of the sea or of erosion's lake, if it lies in one.
};

// Whether a stake is among the first few after a lake, which hold it at its level.
inline bool is_sill(std::span<const Stake> stakes, std::size_t i) {
  const std::size_t count = std::min<std::size_t>(i, 4);
  return !stakes[i].lake && std::ranges::any_of(stakes.subspan(i - count, count),
                                                [](const Stake& stake) { return stake.lake.has_value(); });
}

struct Junction {
  std::size_t river = 0;
  std::size_t stake = 0;
};

struct DraftRiver {
  Course::Kind kind = Course::Kind::drawn;
  std::size_t sketch = 0;
  Hash id = 0;
  std::string name;
  std::optional<double> width;
  std::vector<Stake> stakes;
  int order = 1;
  std::optional<Junction> trunk;     // Where it ends in another.
  std::optional<std::size_t> joins;  // The node of erosion's that it ends at.
};

struct DraftLake : Lake {
  std::string name;
  bool stated = false;                      // Its level is.
  std::vector<std::vector<double>> ground;  // Along each ring.
  double stray = 0;                         // As in LakeSketch.
};

struct Draft {
  const Brief& brief;
  const Plot& plot;
  const Land& land;
  Found* found;  // Null if no physical erosion lies beneath.
  double step;   // Metres between stakes, about.
  std::vector<DraftRiver> rivers;
  std::vector<DraftLake> lakes;
  std::vector<std::pair<Junction, Junction>> crossings;
  std::map<float, float> lowered_lakes;
  std::vector<std::string> warnings;

  // Metres: the width of a river that drains 1 km², as `rivers` has it by default.
  double usual_width() const { return found != nullptr ? hydrology::kUsualWidth : 6; }
  // Tributaries come before their trunks.
  std::vector<std::size_t> from_sources() const;
  [[noreturn]] void fail(std::size_t sketch, const std::string& name, const std::string& cause,
                         const std::string& hint) const;
};

// lakes.cpp: fits the shore to the ground, and picks a level.
void add_lake(Draft& draft, std::size_t sketch, const LakeSketch& lake, const Shore& shore, Hash id);

// lines.cpp
void add_river(Draft& draft, std::size_t sketch, const RiverSketch& river, const std::vector<Vec2>& knots, Hash id);
// Finds which way each runs, and where they meet one another.
void connect(Draft& draft);
// Stakes along a line, and what lies under them.
std::vector<Stake> stakes_along(const Draft& draft, std::span<const Vec2> line);
// Winds the drawn rivers between their points, clear of one another and of lakes.
void wander(Draft& draft);
// Moves each stake by under a width to one side.
void meander(const Draft& draft, DraftRiver& river);

// flows.cpp: each stake's area, and the sizes that follow from it.
void find_flows(Draft& draft);
void size_by_flow(Station& station, double width);

// profile.cpp
void survey_floor(const Draft& draft, DraftRiver& river);
void grade(Draft& draft);

// onward.cpp: adds the rivers that lead on from each end that has met no water.
void lead_onward(Draft& draft);

// valleys.cpp
void shape_valleys(const Draft& draft, Waterway& waterway);
// Sets a station's walls, reach and spread, for the lowest and highest ground across its floor.
void fit_walls(Station& station, double lowest, double highest);
void add_valley(std::span<const Station> stations, Strokes& strokes);
void add_course(Course course, Waterway& waterway);

// captures.cpp: ends erosion's rivers in the drawn water, and changes their flow downstream.
void capture_rivers(const Draft& draft, Waterway& waterway);

}  // namespace esker::drawn
