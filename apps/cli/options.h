// What the command line asks for.
#pragma once

#include "recipe/load.h"
#include "render/perspective.h"

namespace esker::cli {

struct Options {
  enum class Command { none, build, render, compare, info, ops, serve, studio };
  enum class View { map, perspective };

  Command command = Command::none;  // `none` once help or the version has been printed.
  std::string input;                // A recipe, a heightmap, or an op's name.
  std::filesystem::path output;
  Overrides overrides;
  std::optional<Window> window;
  std::optional<Range> range;
  std::string field;
  std::optional<Index> frames;
  std::string target;  // The consumer that --for names.
  std::optional<Index> tile;
  std::optional<double> max_error;            // Metres.
  std::optional<Index> lods;                  // Coarser meshes.
  std::optional<double> print_size;           // Millimetres along the longer side.
  std::optional<bool> green_south;            // A normal map's green: as DirectX has it, or as OpenGL does.
  std::optional<Extent> bounds;               // Degrees. Its east edge is past 180 if it crosses the date line.
  std::optional<std::pair<int, int>> levels;  // Of a tile pyramid: the first and the last.
  View view = View::map;
  std::optional<Resolution> size;  // A picture's, in pixels.
  std::optional<Camera> camera;
  std::optional<Bearing> sun;
  std::vector<std::string> inputs;  // Those to compare.
  std::vector<std::string> sweeps;  // Each KEY=A,B,C.
  bool spectrum = false;
  std::string host = "127.0.0.1";
  int port = 8470;
  std::vector<std::string> origins;  // Of pages that may use the server's tiles.
  std::vector<std::string> given;    // The options that were typed, by their long names.
  int threads = 0;
  bool json = false;
  bool no_open = false;  // The studio leaves the browser alone.
};

struct OptionHelp {
  std::string form;
  std::string help;
};

// Of each option of `build`, by its long name without the dashes.
std::map<std::string, OptionHelp> build_option_help();

// Throws if the user gave an option of `build` that is not among `used`. `output` is what is being written.
void refuse_unused(const Options& options, std::initializer_list<std::string_view> used, std::string_view output);

// Throws InputError on bad usage.
Options parse_options(int argc, const char* const* argv);

}  // namespace esker::cli
