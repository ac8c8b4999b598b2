// What write, picture and info are asked for, and the one table of their options.
#pragma once

#include <map>

#include "esker/esker.hpp"
#include "recipe/load.h"
#include "render/camera.h"

namespace esker::commands {

struct Request {
  enum class View { map, perspective };

  std::filesystem::path output;
  std::optional<Resolution> resolution;
  std::optional<Window> window;
  std::optional<Range> range;
  std::string field;
  std::string features;
  std::optional<Index> frames;
  std::string target;  // What follows --for.
  std::optional<Index> tile;
  std::optional<double> max_error;            // Metres.
  std::optional<Index> lods;                  // Coarser meshes.
  std::optional<double> print_size;           // Millimetres along the longer side.
  std::optional<bool> green_south;            // A normal map's green: as DirectX has it, or as OpenGL does.
  std::optional<Extent> bounds;               // Degrees. Its east edge is past 180 if it crosses the date line.
  std::vector<std::string> piece;             // The settings that make the world a piece of its planet.
  std::optional<std::pair<int, int>> levels;  // Of a tile pyramid: the first and the last.
  std::optional<View> view;
  std::optional<Resolution> size;  // A picture's, in pixels.
  std::optional<Camera> camera;
  std::optional<Bearing> sun;
  std::vector<std::string> given;            // The options that were set, such as "--max-error".
  std::map<std::string, std::string> texts;  // The value of each that is in the table, by its name without dashes.

  bool has(std::string_view option) const { return std::ranges::count(given, option) > 0; }
};

enum class Verb { write, picture, info };

struct Option {
  std::string_view name;     // Without its dashes.
  std::optional<Verb> verb;  // The only one that takes it, if not all do.
  std::string_view form;
  std::string_view help;
  void (*parse)(Request& request, const std::string& text) = nullptr;
  char separator = ',';  // Between the items of a list, in that text.
  bool flat = true;      // The worlds that it has a meaning on.
  bool planet = true;

  // Parses a value into the request. Throws InputError, whose hint has the option as its key.
  void set(Request& request, const std::string& text) const;
};

std::span<const Option> option_table();
// Throws InputError if `verb` takes none of that name.
const Option& option_named(Verb verb, std::string_view name);

// Names may have - or _. A value is natural, as 513 and {0, 100} are, or the command line's text. Throws InputError.
Request parse_request(Verb verb, const v1::Keys& keys, const std::filesystem::path& output = {});

}  // namespace esker::commands
