#include "server/studio/gallery.h"

#include <fmt/format.h>

#include "core/text.h"
#include "engine/bake_cache.h"
#include "formats/gis.h"
#include "formats/reading.h"
#include "formats/sidecar.h"
#include "recipe/document.h"
#include "recipe/load.h"
#include "server/studio/api.h"
#include "server/studio/preview.h"

namespace esker::server::studio {
namespace {

namespace fs = std::filesystem;

constexpr auto kHills = R"(version = 1

[world]
size = "8 km"
resolution = 1025

[[layer]]
name = "hills"
op = "noise"
)";

Document read_document(const fs::path& file, std::string text) {
  return read_toml(std::make_shared<const SourceText>(SourceText{file, std::move(text)}));
}

// The comment at the head of a recipe, as one line.
std::string heading_of(const std::string& text) {
  std::string heading;
  for (const std::string& line : split(text, '\n')) {
    if (!line.starts_with('#')) break;
    heading += fmt::format("{}{}", heading.empty() ? "" : " ", trim(std::string_view(line).substr(1)));
  }
  return heading;
}

std::string toml_string(const std::string& text) {
  std::string quoted = "\"";
  for (const unsigned char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c < ' ' || c == 0x7f ? fmt::format("\\u{:04x}", c) : std::string(1, char(c));
  }
  return quoted + "\"";
}

// Returns the copy's path. Recipes go to the top of the folder, so that paths in them start there.
std::string copy_in(const fs::path& file, const std::string& path, Folder& folder, bool share) {
  std::string bytes = bytes_in(file);
  if (!is_recipe(file)) {
    return folder.add(path, bytes, true, exists(sidecar_path(file)) ? bytes_in(sidecar_path(file)) : "");
  }
  const std::vector<Value> names = files_in(read_document(file, bytes));
  for (const Value& value : names) {
    if (!exists(file.parent_path() / *value.as<std::string>())) {
      throw InputError(fmt::format("this example needs {}, which is not installed", *value.as<std::string>()),
                       heading_of(bytes));
    }
  }
  for (const Value& value : names) {
    const fs::path name = *value.as<std::string>();
    const bool keeps_place = name.is_relative() && !is_recipe(name);
    const std::string copy = copy_in(file.parent_path() / name, keeps_place ? name : name.filename(), folder, true);
    const std::string written = toml_string(name);
    if (const std::size_t at = bytes.find(written); at != std::string::npos) {
      bytes.replace(at, written.size(), toml_string(copy));
    }
  }
  return folder.add(path, bytes, share);
}

bool covers_a_planet(const HeightmapInfo& info) {
  if (!info.extent) return false;
  Vec2 degrees = info.extent->size;
  if (!info.in_degrees) {
    const std::optional<PlateCarree> map = info.crs.empty() ? std::nullopt : plate_carree(info.crs);
    if (!map) return false;
    degrees = {degrees.x / map->metres_a_degree.x, degrees.y / map->metres_a_degree.y};
  }
  return degrees.x > 350 && degrees.y > 170;
}

// Of the body that a coordinate system is on. The Earth's spheres and ellipsoids are within a percent of each other.
std::string planet_table(const std::string& crs) {
  constexpr double kEarthRadius = 6378137;  // Metres.
  const double radius = crs.empty() ? kEarthRadius : coordinate_system(crs).radius;
  if (std::abs(radius / kEarthRadius - 1) > 0.01) return fmt::format("\n[planet]\nradius = {}\n", radius);
  return "\n[planet]\nradius = \"earth\"\nsea_level = 0\n";
}

// It is the flat world that `esker build` makes of the file, but for a map of a whole planet.
std::string recipe_importing(const fs::path& file) {
  const std::string version = "version = 1\n";
  const std::string import = fmt::format("\n[[layer]]\nop = \"import\"\npath = {}\n", toml_string(file.filename()));
  HeightmapInfo info;
  try {
    const std::vector<fs::path> parts = heightmap_files(file);
    if (parts.size() > 1) return version + import;  // A mosaic, whose tiles give its size.
    info = open_heightmap(parts[0])->info();
  } catch (const InputError& error) {
    if (error.hint().key.empty()) throw;  // No key of the layer can mend it.
    return version + import;              // The page shows the error beside the form that fixes it.
  }
  if (covers_a_planet(info)) return version + planet_table(info.crs) + import;
  std::string text = version;
  if (!info.extent) text += "\n[world]\nsize = \"8 km\"  # A guess: the file states no size.\n";
  text += import;
  const bool lacks_heights = info.is_picture() || (info.normalised && !info.extent);
  if (lacks_heights) text += "range = [0, 1000]  # A guess: the metres at black and at white.\n";
  return text;
}

}  // namespace

Gallery::Gallery(fs::path examples) : root_(std::move(examples)) {
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(root_, missing)) {
    if (!is_recipe(entry.path())) continue;
    const std::string text = read_recipe_text(entry.path());
    const std::string heading = heading_of(text.substr(0, text.find('\n')));
    examples_.push_back({entry.path().stem(), heading, read_document(entry.path(), text).planet.has_value()});
    pictures_.try_emplace(examples_.back().name);
  }
  std::ranges::sort(examples_, {}, &Example::name);
}

fs::path Gallery::file_of(const std::string& name) const {
  if (std::ranges::count(examples_, name, &Example::name) == 0) {
    throw Refusal(Refusal::missing, fmt::format("there is no example \"{}\"", name));
  }
  return root_ / (name + ".toml");
}

std::string Gallery::picture(const std::string& name, const Progress& progress) {
  const fs::path file = file_of(name);
  auto& [drawing, png] = pictures_.at(name);
  const std::scoped_lock lock(drawing);
  if (png.empty()) png = thumbnail({load_recipe(file), {}, std::make_shared<BakeCache>(), progress}, progress);
  return png;
}

RecipeFile Gallery::start(const std::string& name, Folder& folder) const {
  return folder.read(copy_in(file_of(name), name + ".toml", folder, false));
}

RecipeFile start_from_heightmap(const std::string& path, Folder& folder) {
  const fs::path file = folder.locate(path);
  folder.inputs_of({.layers = {{{{"path", {}, {file.filename().string()}}}}}}, file.parent_path());
  return folder.read(folder.add(fs::path(path).replace_extension(".toml"), recipe_importing(file), true));
}

std::string recipe_for(const std::string& name, Folder& folder) {
  if (is_recipe(name)) return folder.revision(name) ? name : folder.save(name, kHills, std::nullopt).path;
  std::string earlier = fs::path(name).replace_extension(".toml");
  if (exists(folder.locate(name)) && folder.revision(earlier) &&
      folder.read(earlier).text.find(toml_string(name)) != std::string::npos) {
    return earlier;
  }
  return start_from_heightmap(name, folder).path;
}

}  // namespace esker::server::studio
