// The keys that all of `path`'s profiles share.
#pragma once

#include "ops/shapes/drawing.h"

namespace esker::paths {

inline constexpr double kRoadWidth = 8;  // Metres, by default.

struct PathKeys {
  enum class Profile { road, ridge, valley, river };

  std::vector<Rows> points;
  std::string path;
  Profile profile = Profile::road;
  std::optional<double> width;
  std::optional<double> shoulder;
  std::optional<double> height;
  std::optional<double> grade;
  std::string to;
  std::vector<double> widths;  // One for each line of `points`. Only a town's streets have this key.
  bool route = false;
  std::optional<double> bank;
  std::optional<double> radius;
  double earthwork = 13;

  template <class Op>
  static void describe_keys(Parameters<Op>& p) {
    p.place("points", &PathKeys::points,
            "Places to pass through: [x, y] follows the ground, and [x, y, z] pins the height")
        .items(1, shapes::kMostPoints)
        .each_of_length(2, 3)
        .lines(shapes::kMostFigures)
        .required();
    p.file("path", &PathKeys::path, "A GeoJSON file of lines").instead_of("points");
    p.template choice<Profile>("profile", &PathKeys::profile, {"road", "ridge", "valley", "river"},
                               "Run along the ground, above it or below it; or carry water down it");
    p.length("width", &PathKeys::width,
             "Width of the level part; by default 8 m for a road, what its flow gives for a river, and otherwise none");
    p.length("shoulder", &PathKeys::shoulder,
             "Width of the slope on each side; by default 3 widths for a road, or more to keep its banks within 45°, "
             "and otherwise 1/10 of the world's shorter side, or of a planet's radius")
        .only_with("profile", {"road", "ridge", "valley"});
    p.rise("height", &PathKeys::height,
           "A ridge's height or a valley's depth; by default 0.4 of the shoulder, up to 1/1000 of a planet's radius")
        .at_least(0)
        .only_with("profile", {"ridge", "valley"});
    p.number("grade", &PathKeys::grade, "The steepest rise over run along it; by default 0.1 for a road, otherwise 1")
        .within(0, 100)
        .only_with("profile", {"road", "ridge", "valley"});
    p.text("to", &PathKeys::to, "A town with streets: the road runs on from its last point to the end of one")
        .only_with("profile", {"road"})
        .instead_of("path");
  }

  template <class Op>
  static void describe_road_keys(Parameters<Op>& p) {
    p.boolean("route", &PathKeys::route, "Find the line between the points, with switchbacks where it needs them")
        .only_with("profile", {"road"});
    p.length("radius", &PathKeys::radius, "Of the sharpest bend in a routed road's centre line; by default 2 widths")
        .within(0.01, 2000)
        .only_with("route");
    p.length("earthwork", &PathKeys::earthwork, "The deepest cut or fill that a routed road may have")
        .within(0.01, 1000)
        .only_with("route");
    p.angle("bank", &PathKeys::bank,
            "The slope of cuts and fills, in place of a blend over the shoulders; by default 37 for a routed road. A "
            "road that has one meets pads, and has bridges and culverts")
        .within(10, 85)
        .only_with("profile", {"road"});
  }

  // The layer's lines, typed or from its file. Each has the layer's width, shoulder and height, or else its own.
  std::vector<shapes::Figure> figures(const Setting& setting) const;
  double steepest() const { return grade.value_or(profile == Profile::road ? 0.1 : 1); }
  // Rise over run. Only an engineered road has one.
  std::optional<double> bank_slope() const;
};

}  // namespace esker::paths
