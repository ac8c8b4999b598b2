// What an import reads: its files in metres, as one mosaic, repaired on their own grid.
#pragma once

#include <array>

#include "core/heightmap.h"
#include "engine/op.h"
#include "engine/parameters.h"

namespace esker {
struct Recipe;
}

namespace esker::ops {

struct SourceKeys {
  enum class Units { m, ft, cm };
  enum class Voids { fill, keep };
  enum class Coordinates { automatic, m, degrees };

  std::vector<std::string> path;
  std::optional<Range> range;
  std::optional<Units> units;
  std::optional<double> nodata;
  Voids voids = Voids::fill;
  bool smooth = false;
  ReadOptions reading;
  bool as_heights = true;  // False for a field, which may hold anything: no ambiguity is then an error.
  Coordinates coordinates = Coordinates::automatic;
  bool on_globe = false;  // It lies on a planet, in its true place.

  // For messages: "a.tif", or "a.tif with 3 more".
  std::string shown() const;
  // Differs wherever the keys do.
  std::string slot() const;
};

// The keys that settle what a file leaves open, for every op that reads one.
struct ReadingKeys {
  SourceKeys::Units units = SourceKeys::Units::m;
  std::optional<double> nodata;
  ReadOptions::Encoding encoding = ReadOptions::Encoding::none;
  std::string variable;
  std::optional<Index> band;
  SourceKeys::Coordinates coordinates = SourceKeys::Coordinates::automatic;

  static constexpr std::array kNames = {"units", "nodata", "encoding", "variable", "band", "coordinates"};

  // Returns the parameter "units".
  template <class Op>
  static Parameter& describe(Parameters<Op>& p) {
    p.number("nodata", &Op::nodata, "A stored value that marks voids, if the file does not say so itself")
        .within(-3.5e38, 3.5e38);
    p.template choice<ReadOptions::Encoding>("encoding", &Op::encoding,
                                             {"none", "terrain-rgb", "terrarium", "brightness"},
                                             "How a picture's colours hold heights");
    p.text("variable", &Op::variable, "The netCDF variable that holds the heights, if that is not clear");
    p.integer("band", &Op::band, "The band that holds the heights; by default the one so named, or the first")
        .within(1, 65536);
    p.template choice<SourceKeys::Coordinates>("coordinates", &Op::coordinates, {"auto", "m", "degrees"},
                                               "What x and y are, in a file with no coordinate system");
    return p.template choice<SourceKeys::Units>(
        "units", &Op::units, {"m", "ft", "cm"},
        "The unit of the file's heights; needed if it states none, and its coordinates are in feet");
  }

  SourceKeys added_to(SourceKeys keys, const Setting& setting) const;
};

class VoidTally;

struct Source {
  std::string name;
  std::shared_ptr<const HeightmapReader> heights;
  std::shared_ptr<const VoidTally> tally;  // Null if voids are kept.
  std::shared_ptr<const HeightmapReader> unfilled;
  bool tiled = false;  // It is several files.
};

// The same keys give the same one for as long as the recipe lasts.
std::shared_ptr<const Source> open_source(const SourceKeys& keys, const Setting& setting);

// The same files in metres, with their steps and voids left as they are.
std::shared_ptr<const HeightmapReader> open_in_metres(const SourceKeys& keys, const Setting& setting);

// One file or array, with what the keys say of its units, range and voids. `name` is for messages.
std::shared_ptr<const HeightmapReader> in_metres(std::shared_ptr<const HeightmapReader> file, const std::string& name,
                                                 const SourceKeys& keys);
double metres_in(SourceKeys::Units units);

struct SourceReport {
  std::string name;
  std::string crs;
  Index voids_filled = 0;  // Of the file's samples, within the rectangle that holds all that has been read.
};

// Of the sources that the recipe's layers have opened, by name.
std::vector<SourceReport> report_sources(const Recipe& recipe);

}  // namespace esker::ops
