// The table of all that `write` can make. Option checks, help, errors, data sets, clusters and the studio read it.
#pragma once

#include "commands/job.h"
#include "formats/provenance.h"

namespace esker::commands {

// Some samples of a grid.
struct GridWindow {
  Grid grid;
  Window window;
};

// A file that declares some of these is named by one line of outputs.cpp.
struct OutputKind {
  // What a cluster's workers can make of it.
  enum class Parts { none, with_tile, always };

  std::string name;   // For messages: "a mesh in .obj".
  std::string label;  // For menus: "Wavefront OBJ".
  std::string group;  // Its heading in menus and help.

  // The name of one file ends in one of these, the usual one first. With none, it is a folder.
  std::vector<std::string> extensions;
  // The options that choose it, such as for = "unity". An empty value stands for any. Of the kinds that fit a request,
  // the one with the most keys wins, and then the one with the longest extension.
  Choice keys;
  std::vector<std::string> options;  // The others that it takes, without dashes.
  bool flat = true;
  bool planet = false;
  bool needs_cities = false;
  bool in_studio = true;
  Parts parts = Parts::none;

  // The request has passed `check`, and has only options and a world that the kind takes.
  v1::Report (*write)(const Request& request, Job& job) = nullptr;

  // The rest may be left out.

  // Throws for any other fault that shows without a terrain. It touches no file.
  void (*check)(const Request& request) = nullptr;
  // Whether, with this recipe, its keys mean something else, so that the next best kind takes the request.
  bool (*gives_way)(const Recipe& recipe) = nullptr;
  // What a data set's manifest measures, given the report of `write`. By default, a coarse grid over the world.
  GridWindow (*samples)(const World& world, const Request& request, const v1::Report& report) = nullptr;
  // Whether a file is as esker wrote it, so that a data set may replace it.
  bool (*is_own)(const std::filesystem::path& file) = is_own_output;

  bool is_folder() const { return extensions.empty(); }
  bool takes(std::string_view option) const;
};

// In the order of menus and help.
const std::vector<OutputKind>& output_kinds();

// The kind that a request asks for. Throws if there is none, or for any fault of the request that shows without a
// terrain. It touches no file. With no recipe, a kind that may give way is returned unchecked.
const OutputKind& checked_kind(const Request& request, const Recipe* recipe = nullptr);

// Throws unless a cluster can share out the request among its workers.
void check_shareable(const Request& request);

// For help and errors: "heightmaps: .png .r16; meshes: .glb", and "engines: unreal, unity; cities: 3dtiles".
std::string extensions_text();
std::string targets_text();

// Whether the request is for one file of a terrain's own heights.
bool is_plain_heightmap(const Request& request);

}  // namespace esker::commands
