// What the command line asks for.
#pragma once

#include "recipe/load.h"

namespace esker::cli {

struct Options {
  enum class Command { none, build, render, info, ops };

  Command command = Command::none;  // `none` once help or the version has been printed.
  std::string input;                // A recipe, a heightmap, or an op's name.
  std::filesystem::path output;
  Overrides overrides;
  std::optional<Window> window;
  std::optional<Range> range;
  std::string field;
  std::optional<Index> size;  // A picture's, in pixels.
  int threads = 0;
  bool json = false;
};

// Throws InputError on bad usage.
Options parse_options(int argc, const char* const* argv);

}  // namespace esker::cli
