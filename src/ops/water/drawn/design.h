// Drawn water, fitted to the ground. Lengths are in metres, and positions are in a plot.
#pragma once

#include <map>

#include "hydrology/drainage.h"
#include "ops/water/drawn/shore.h"
#include "ops/water/drawn/sketch.h"

namespace esker::drawn {

// A cross-section of a river and its valley, of a lake's bank, or of a dry ravine.
struct Station {
  Vec2 at;
  double level = 0;  // Of the water.
  double area = 0;   // Square kilometres drained.
  double half = 0;   // Half the water's width.
  double depth = 0;
  double bank = 0;      // How far the valley's floor lies over the water,
  double floor = 0;     // and half its width.
  double wall = 0.5;    // The slope of its sides.
  double reach = 0;     // From the line, within which ground is cut,
  double spread = 0;    // and within which it is raised.
  double fall = 0;      // The slope along the line.
  bool afloat = false;  // In a lake or the sea, where no banks are built.
};

struct Stroke {
  Station from;
  Station to;

  double share_at(Vec2 point) const { return share_along(point, from.at, to.at); }
  double here(double Station::*member, double share) const {
    return from.*member + (to.*member - from.*member) * share;
  }
  Vec2 position(double share) const { return from.at + (to.at - from.at) * share; }
};

// Strokes, with a box for each and for each run of them.
class Strokes {
 public:
  void add(const Stroke& stroke, double reach);
  const Box& bounds() const { return bounds_; }
  std::size_t bytes() const { return strokes_.size() * (sizeof(Stroke) + sizeof(Box)); }

  // Calls visit(stroke), in order, for those that reach into a box.
  void each_near(const Box& box, auto visit) const {
    if (!bounds_.meets(box)) return;
    for (std::size_t run = 0; run < runs_.size(); ++run) {
      if (!runs_[run].meets(box)) continue;
      for (std::size_t i = run * kRun; i < std::min((run + 1) * kRun, strokes_.size()); ++i) {
        if (boxes_[i].meets(box)) visit(strokes_[i]);
      }
    }
  }
  // False only if none does.
  bool any_near(const Box& box) const {
    return bounds_.meets(box) && std::ranges::any_of(runs_, [&](const Box& run) { return run.meets(box); });
  }

 private:
  static constexpr std::size_t kRun = 24;

  std::vector<Stroke> strokes_;
  std::vector<Box> boxes_;
  std::vector<Box> runs_;
  Box bounds_ = Box::empty();
};

struct Course {
  enum class Kind {
    drawn,
    onward,  // From the end of a drawn river or a lake's outlet, on down to other water.
    feeder,  // One of erosion's rivers, from where a drawn valley takes it.
  };

  Kind kind = Kind::drawn;
  std::size_t sketch = 0;  // That it belongs to, if it is drawn.
  Hash id = 0;
  int order = 1;
  std::vector<Station> stations;  // Two or more, downstream.
  Strokes channel;
};

struct Lake {
  Shore shore;
  std::size_t sketch = 0;
  Hash id = 0;
  double level = 0;
  double depth = 0;
  double area = 0;   // Square kilometres that drain through it.
  double beach = 0;  // The width of the low ground along its shore,
  double bank = 0;   // and how high that rises.
};

// A piece of one of erosion's rivers, whose flow drawn water has taken or added to.
struct Diversion {
  Vec2 at;
  double surface = 0;
  float area = 0;
  float share = 0;  // What it now carries, as a multiple of that.
  Index band = 0;   // Waterway::band_of.

  std::pair<Index, double> place() const { return {band, at.x}; }
};

// Rivers and lakes that lie near one another.
struct Waterway {
  Plot plot;
  std::vector<Course> courses;
  std::vector<Lake> lakes;
  Strokes valleys;
  Strokes ravines;  // Those of feeders, which take no more of erosion's rivers.
  Box bounds = Box::empty();

  std::vector<Diversion> diversions;  // By Diversion::place.
  Box diverted = Box::empty();
  double diversion_spacing = 0;
  std::map<float, float> lowered_lakes;  // Those of erosion's that now stand lower, by their old levels.

  // Diversions are indexed by strips that run east and west.
  Index band_of(double y) const { return Index(std::floor(y / (8 * diversion_spacing))); }

  struct Nearest {
    Vec2 at;  // On a river's middle line or a lake's shore.
    double level = 0;
    double inland = HUGE_VAL;  // From the water's edge; negative in it.
    double floor = 0;          // The width of the low ground beside it.
    bool is_lake = false;
  };
  // Feeders do not count. It is exact if the water is within `reach`.
  Nearest nearest(Vec2 point, double reach) const;
  Nearest nearest_river(Vec2 point, double reach) const;
  // Whether a river here, with its floor at this height, now runs into the drawn water.
  bool takes(Vec2 point, double height) const;
};

// What a design follows from.
struct Brief {
  Sketches sketches;
  Surface ground;
  std::shared_ptr<const hydrology::Drainage> network;  // May be null.
  Grid world;                                          // Any grid of it.
  bool bounded = false;
  double cell = 1;  // Setting::cell.
  double sea = -HUGE_VAL;

  std::optional<Vec2> period() const { return world.wrap ? std::optional(world.extent.size) : std::nullopt; }
};

struct Design {
  Design() = default;
  Design(const Brief& brief, const Progress& progress);

  std::size_t bytes() const;

  std::vector<Waterway> waterways;
  std::vector<std::string> warnings;
};

}  // namespace esker::drawn
