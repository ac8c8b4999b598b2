#include "subjects.h"

#include <fmt/format.h>

#include <fstream>
#include <set>

#include "engine/bake_cache.h"
#include "engine/terrain.h"
#include "holes.h"
#include "ops/heightmap/source.h"
#include "ops/registry.h"
#include "recipe/document.h"

namespace esker::test {
namespace {

namespace fs = std::filesystem;

// Whether this is esker::core alone, and a line of a recipe needs more than that.
bool is_beyond_build(const std::string& line) {
  static const bool kCoreOnly = std::ranges::find(ops::registry(), "region", &OpType::name)->create == nullptr;
  const bool names_file = line.find("path = \"") != std::string::npos && line.find(kHoles) == std::string::npos;
  return kCoreOnly && !line.starts_with('#') && (names_file || line.starts_with("[[city]]"));
}

// As 1.0.0 shipped them, so that those in examples/ are free to change.
constexpr auto kExamples = "tests/promises/version-1/examples";

struct Part {
  Grid grid;
  Window window;
};

// Of the samples' bits, a void's included, since files hold them as they are.
Hash mix_samples(Hash hash, const Surface& surface, const std::vector<Part>& parts) {
  for (const Part& part : parts) {
    surface.stream(part.grid, part.window, [&](ConstView band) {
      for (Index r = 0; r < band.height(); ++r) {
        for (const float sample : std::span(band.row(r), band.width())) {
          hash = scramble(hash + std::bit_cast<std::uint32_t>(sample) + 1);
        }
      }
    });
  }
  return hash;
}

// The recipe's own, those that its layers give, and its materials.
Hash mix_fields(Hash hash, const Terrain& terrain, const std::vector<Part>& parts) {
  std::set<std::string> names;
  for (const FieldRecipe& field : terrain.recipe().fields) names.insert(field.name);
  for (const LayerSummary& layer : terrain.layers()) names.insert(layer.outputs.begin(), layer.outputs.end());
  for (const std::string& name : names) hash = mix_samples(hash, terrain.field(name), parts);
  for (const Material& material : terrain.materials()) hash = mix_samples(hash, material.cover, parts);
  return hash;
}

std::string word(std::string_view label, Hash hash) { return fmt::format("{}={:012x}", label, hash >> 16); }

// All of the world, coarsely, and a little of it in detail: on a planet, the mountains where planet.toml has its
// region, down to centimetres. No width is a multiple of a vector's.
std::vector<Part> glimpses(const Grid& own) {
  if (!own.planet) {
    const Grid coarse = Grid::with_resolution(own.extent, 37, own.wrap);
    return {{coarse, coarse.whole()}, {own, {own.columns * 2 / 5, own.rows / 2, 43, 21}}};
  }
  const Grid coarse = Grid::of_planet(*own.planet, 37);
  std::vector<Part> parts{{coarse, coarse.whole()}};
  for (const int doublings : {14, 21, 29}) {
    const Grid fine = Grid::of_planet(*own.planet, (Index(1) << doublings) + 1);
    parts.push_back({fine, {Index(fine.column_at(-121.66)) - 13, Index(fine.row_at(46.69)) - 5, 27, 11}});
  }
  Grid map = coarse;
  map.extent = {{-180, -180}, {360, 360}};
  map.mercator = true;
  parts.push_back({map, {3, 0, 19, map.rows}});
  return parts;
}

const OpType& op_named(const std::string& name) {
  const auto found = std::ranges::find(ops::registry(), name, &OpType::name);
  if (found == ops::registry().end()) throw std::runtime_error("there is no op " + name);
  return *found;
}

// Finer grids then lie past the bakes, as they do in a large build.
Recipe load_with_small_bakes(const fs::path& path) {
  Recipe recipe = load_recipe(path);
  for (Table& layer : recipe.layers) {
    const OpType& op = op_named(*layer.find("op")->value.as<std::string>());
    const bool bakes = std::ranges::count(op.parameters, "bake", &Parameter::name) > 0;
    const Entry* mode = layer.find("mode");
    if (bakes && (mode == nullptr || *mode->value.as<std::string>() == "full")) layer.set({"bake", {}, {129.0}});
    if (op.name == "deposition") layer.set({"particles", {}, {10000.0}});
  }
  recipe.open_recipe = load_with_small_bakes;
  return recipe;
}

std::string hash_example(Recipe recipe, bool whole_map) {
  const Terrain terrain(std::move(recipe), ops::registry());
  const Grid& grid = terrain.world().grid;
  const std::vector<Part> parts = glimpses(grid);
  Hash heights = mix_samples(0, terrain.heights(), parts);
  if (whole_map) heights = mix_samples(heights, terrain.heights(), {{grid, grid.whole()}});
  return word("heights", heights) + " " + word("fields", mix_fields(0, terrain, parts));
}

std::vector<std::string> lines_of(const fs::path& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (!line.empty() && line[0] != '#') lines.push_back(line);
  }
  return lines;
}

// The first text in quotes.
std::string quoted_in(const std::string& line) {
  const std::size_t start = line.find('"') + 1;
  return line.substr(start, line.find('"', start) - start);
}

void add_example(std::vector<Subject>& all, const fs::path& path) {
  const std::string name = path.filename().string();
  const auto full = [path] { return hash_example(load_recipe(path), true); };
  for (const std::string& line : lines_of(path)) {
    if (!line.starts_with("path = \"/")) continue;
    all.push_back({"outside", name, full});
    if (is_beyond_build(line) || !fs::exists(quoted_in(line))) all.back().hashes = nullptr;
    return;
  }
  all.push_back({"full", name, full});
  all.push_back({"quick", name, [path] { return hash_example(load_with_small_bakes(path), false); }});
  if (std::ranges::any_of(lines_of(path), is_beyond_build)) all.back().hashes = all.end()[-2].hashes = nullptr;
}

struct Stage {
  const char* label;
  const char* world;
  const char* ground;
};

constexpr auto kHills = R"(op = "noise", wavelength = 2000, octaves = 5, base = -300)";
constexpr std::array kStages{
    Stage{"flat", "world = {size = [8000, 6000], resolution = 401, sea_level = 0}", kHills},
    Stage{"wrapped", "world = {size = 8000, resolution = 257, wrap = true}", kHills},
    Stage{"far", "world = {size = [8000, 6000], resolution = [1001, 601], origin = [-987654321.1, 5432109.7]}", kHills},
    Stage{"voids", "world = {size = [8000, 6000], resolution = 129}",
          R"(op = "import", path = "holes.png", range = [-300, 700], nodata = 0, voids = "keep")"},
    Stage{"endless", "world = {size = 4000, resolution = 1001, origin = [1e7, -1e7], endless = true}", kHills},
    Stage{"planet", "planet = {sea_level = 0}", R"(op = "noise", wavelength = "3000 km", amplitude = 900)"},
};
// For erosion, in place of the last. Earth takes four times as long.
constexpr Stage kSmallPlanet{"planet", "planet = {radius = 20000, sea_level = 0}",
                             R"(op = "noise", wavelength = "12 km", amplitude = 1300, base = -400)"};

Recipe case_recipe(const Stage& stage, const std::string& layer) {
  const std::string text = fmt::format(
      "{}\nlayer = [{{{}}}, {{{}}}]\n"
      "field.patches = [{{op = 'noise', type = 'smooth', wavelength = 1500, amplitude = 2, base = -0.5}}]\n",
      stage.world, stage.ground, layer);
  const auto source = std::make_shared<const SourceText>(SourceText{"cases.txt", text});
  return settle_document(read_toml(source), kFolder, holes_as_array());
}

// The first world that the op runs on must take it. The others may refuse, as a wrapped one does a gradient.
std::string hash_case(const std::string& layer) {
  // Many cases erode the same ground, or need the same weather.
  static const auto bakes = std::make_shared<BakeCache>();
  std::string words;
  for (const Stage& stage : kStages) {
    if (op_named(quoted_in(layer)).worlds == (&stage == &kStages.back() ? Worlds::flat : Worlds::planets)) continue;
    // To other layers, an endless world is a flat one.
    if (stage.label == std::string_view("endless") && layer.find("physical") == std::string::npos) continue;
    const bool erodes_planet = &stage == &kStages.back() && layer.find(R"(op = "erode")") != std::string::npos;
    if (erodes_planet && layer.find("}, {") == std::string::npos) continue;  // The cases of many layers stand for all.
    try {
      const Terrain terrain(case_recipe(erodes_planet ? kSmallPlanet : stage, layer), ops::registry(), {}, bakes);
      const std::vector<Part> parts = glimpses(terrain.world().grid);
      const Hash hash = mix_fields(mix_samples(0, terrain.heights(), parts), terrain, parts);
      words += (words.empty() ? "" : " ") + word(stage.label, hash);
    } catch (const InputError&) {
      if (words.empty()) throw;
    }
  }
  return words;
}

// "KEY = *" stands for each of that key's choices.
void expand(const std::string& line, std::vector<std::string>& layers) {
  for (const Parameter& parameter : op_named(quoted_in(line)).parameters) {
    const std::size_t at = line.find(" " + parameter.name + " = *");
    if (at == std::string::npos) continue;
    for (const std::string& choice : parameter.choices) {
      expand(std::string(line).replace(line.find('*', at), 1, fmt::format("\"{}\"", choice)), layers);
    }
    return;
  }
  layers.push_back(line);
}

// An import's choices, and a region's, tell how to read a file, and the formats' tests compare those with other
// readers.
void demand_cases(const OpType& op, const std::vector<std::string>& layers) {
  const auto demand = [&](const std::string& key, const std::string& choice) {
    const std::string setting = fmt::format("{} = \"{}\"", key, choice);
    const auto has_it = [&](const std::string& layer) {
      return quoted_in(layer) == op.name && layer.find(setting) != std::string::npos;
    };
    if (std::ranges::none_of(layers, has_it)) {
      throw std::runtime_error(fmt::format("tests/portable/cases.txt needs a case of {} with {}", op.name, setting));
    }
  };
  demand("op", op.name);
  if (op.name == "import") return;
  for (const Parameter& parameter : op.parameters) {
    if (op.name == "region" && std::ranges::count(ops::ReadingKeys::kNames, parameter.name) > 0) continue;
    for (const std::string& choice : parameter.choices) demand(parameter.name, choice);
  }
}

}  // namespace

std::vector<Subject> subjects() {
  std::vector<Subject> all;
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(kExamples), {})) {
    if (is_recipe(path)) add_example(all, path);
  }
  std::ranges::stable_sort(all, {}, &Subject::kind);

  std::vector<std::string> layers;
  for (const std::string& line : lines_of("tests/portable/cases.txt")) expand(line, layers);
  for (const OpType& op : ops::registry()) demand_cases(op, layers);
  for (const std::string& layer : layers) {
    all.push_back({"case", layer, [layer] { return hash_case(layer); }});
    if (is_beyond_build(layer)) all.back().hashes = nullptr;
  }
  return all;
}

}  // namespace esker::test
