// What the command line asks for.
#pragma once

#include "recipe/load.h"
#include "render/perspective.h"

namespace esker::cli {

struct Options {
  enum class Command { none, build, render, compare, info, ops };
  enum class View { map, perspective };

  Command command = Command::none;  // `none` once help or the version has been printed.
  std::string input;                // A recipe, a heightmap, or an op's name.
  std::filesystem::path output;
  Overrides overrides;
  std::optional<Window> window;
  std::optional<Range> range;
  std::string field;
  std::optional<Index> frames;
  View view = View::map;
  std::optional<Resolution> size;  // A picture's, in pixels.
  std::optional<Camera> camera;
  std::optional<Bearing> sun;
  std::vector<std::string> inputs;  // Those to compare.
  std::vector<std::string> sweeps;  // Each KEY=A,B,C.
  bool spectrum = false;
  int threads = 0;
  bool json = false;
};

// Throws InputError on bad usage.
Options parse_options(int argc, const char* const* argv);

}  // namespace esker::cli
