// What the command line asks for.
#pragma once

#include "commands/request.h"

namespace esker::cli {

// `given` has every option that was typed, by its long name.
struct Options : commands::Request {
  enum class Command { none, create, build, render, compare, info, ops, serve, studio };

  Command command = Command::none;  // `none` once help or the version has been printed.
  std::string input;                // A recipe, a heightmap, or an op's or an example's name.
  Overrides overrides;
  std::vector<std::string> inputs;  // Those to compare.
  std::vector<std::string> sweeps;  // Each --vary.
  std::string seeds;
  bool spectrum = false;
  std::string host = "127.0.0.1";
  int port = 8470;
  std::vector<std::string> origins;  // Of pages that may use the server's tiles.
  int threads = 0;
  bool json = false;
  bool no_open = false;  // The studio leaves the browser alone.
};

// Throws InputError on bad usage.
Options parse_options(int argc, const char* const* argv);

}  // namespace esker::cli
