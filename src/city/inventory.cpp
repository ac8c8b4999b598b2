#include "city/inventory.h"

#include <fmt/format.h>

#include "city/height_tags.h"
#include "city/keys.h"
#include "city/parts.h"
#include "core/text.h"
#include "engine/piece.h"
#include "formats/footprints.h"
#include "import/file_stamps.h"

namespace esker::city {
namespace {

using State = FootprintFeature::State;

// In all of a recipe's cities.
constexpr Index kMostBuildings = 10'000'000;
constexpr Index kMostCorners = 100'000'000;

// "2 footprints (7, 12)". Ids are a file's text, so they are cut short and cannot steer a terminal.
std::string listed(const std::vector<std::string>& ids, const std::string& noun) {
  constexpr std::size_t kMostIds = 5;
  constexpr std::size_t kLongestId = 60;  // Bytes.
  std::string list;
  for (std::size_t i = 0; i < std::min(ids.size(), kMostIds); ++i) {
    std::size_t end = std::min(ids[i].size(), kLongestId);
    while (end > 0 && (std::uint8_t(ids[i][end]) & 0xC0) == 0x80) --end;  // Not within a character.
    list += (i > 0 ? ", " : "") + ids[i].substr(0, end);
  }
  std::ranges::replace_if(
      list, [](char c) { return std::uint8_t(c) < ' '; }, ' ');
  if (ids.size() > kMostIds) list += fmt::format(" and {} more", ids.size() - kMostIds);
  return fmt::format("{} {}{} (id {})", ids.size(), noun, ids.size() == 1 ? "" : "s", list);
}

bool lies_in(const World& world, const Polygon& outline) {
  const Extent ground =
      world.endless ? Extent{{-kFarthest, -kFarthest}, {2 * kFarthest, 2 * kFarthest}} : world.grid.extent;
  return world.grid.planet || std::ranges::all_of(outline.corners, [&](Vec2 corner) {
           const Vec2 from = corner - ground.origin;
           return from.x >= 0 && from.y >= 0 && from.x <= ground.size.x && from.y <= ground.size.y;
         });
}

// Sets the building's two heights. False if it states no height that can be read, and has the default.
bool read_heights(const FootprintFeature& feature, const CityKeys& keys, Building& building, CityReport& report) {
  bool unread = false;
  const auto read = [&](const std::string& typed, auto parse, double unit) -> std::optional<double> {
    if (trim(typed).empty()) return std::nullopt;
    const std::optional<double> value = parse(typed);
    unread |= !value;
    return value ? std::optional(*value * unit) : std::nullopt;
  };
  std::optional<double> height = read(feature.height, parse_height, 1);
  if (!height) height = read(feature.levels, parse_levels, keys.level_height);
  std::optional<double> start = read(feature.min_height, parse_min_height, 1);
  if (!start) start = read(feature.min_level, parse_min_level, keys.level_height);
  if (height && start >= height) {
    unread = true;
    start.reset();
  }
  building.min_height = start.value_or(0);
  building.height = height.value_or(building.min_height + keys.default_height);
  if (unread) report.unread_heights.push_back(feature.id);
  return height.has_value();
}

// What is known of a file's buildings while it is read. Numbers count from its first.
struct FileTally {
  std::size_t first = 0;  // In the inventory.
  std::vector<std::size_t> parts;
  std::vector<bool> of_default_height;
  std::vector<std::string> unusable;  // Ids, as are the next two.
  std::vector<std::string> outside;
  std::vector<std::string> untagged;
};

class Collector {
 public:
  Collector(const Terrain& terrain, const Progress& progress) : terrain_(terrain), progress_(progress) {}

  Inventory run() && {
    const std::vector<CityKeys> cities = read_city_keys(terrain_.recipe());
    for (std::size_t i = 0; i < cities.size(); ++i) {
      const CityKeys& keys = cities[i];
      if (!keys.enabled) continue;
      const Table& table = terrain_.recipe().tables_of("city")[i];
      inventory_.cities.push_back({.name = keys.name, .credit = keys.credit});
      if (keys.at) {
        Town town = town_of(keys, i, terrain_.recipe());
        const World& world = terrain_.world();
        if (world.piece) town.at = Piece(world).metres_at(town.at);
        if (world.piece && length(town.at) > length(world.grid.extent.size) / 2 + keys.radius) continue;
        add_town(town, table);
      } else {
        add_file(keys, table);
      }
    }
    return std::move(inventory_);
  }

 private:
  CityReport& report() { return inventory_.cities.back(); }

  void warn(const std::string& warning) {
    if (progress_.on_warning) progress_.on_warning(fmt::format("city {}: {}", report().name, warning));
  }

  void add(Building building, const Table& table) {
    corners_ += std::ssize(building.footprint.corners);
    if (std::ssize(inventory_.buildings) == kMostBuildings || corners_ > kMostCorners) {
      throw InputError(table.where,
                       fmt::format("a recipe's cities may have at most {} buildings, with {} corners in all",
                                   kMostBuildings, kMostCorners),
                       "use a smaller radius, or cut a part from the file with ogr2ogr -spat");
    }
    inventory_.buildings.push_back(std::move(building));
    ++report().buildings;
  }

  void add_town(const Town& town, const Table& table) {
    Progress named = progress_;
    named.on_warning = [this](const std::string& warning) { warn(warning); };
    std::vector<Building> buildings = generate_town(town, terrain_, named);
    if (inventory_.buildings.empty()) inventory_.buildings.reserve(buildings.size());
    for (Building& building : buildings) add(std::move(building), table);
  }

  void add_file(const CityKeys& keys, const Table& table) {
    const World& world = terrain_.world();
    const auto choice = [&](const char* key, const std::string& text) {
      return FootprintRequest::Choice{text, table.place_of(text.empty() ? "path" : key)};
    };
    const FootprintRequest request{.path = choice("path", keys.path),
                                   .layer = choice("layer", keys.layer),
                                   .crs = choice("crs", keys.crs),
                                   .id_attribute = choice("id_attribute", keys.id_attribute),
                                   .height_attribute = choice("height_attribute", keys.height_attribute),
                                   .levels_attribute = choice("levels_attribute", keys.levels_attribute),
                                   .planet = world.grid.planet,
                                   .world_crs = world.crs};
    FileTally tally{.first = inventory_.buildings.size()};
    Index features = 0;
    const Hash stamp = mix_stamps(0, keys.path);
    progress_.report("reading footprints", 0);
    read_footprints(request, [&](FootprintFeature feature, double share) {
      progress_.check();
      if (++features % 1024 == 0) progress_.report("reading footprints", share);
      if (feature.state == State::no_area) {
        ++report().passed_over;
      } else if (feature.state == State::not_building || feature.state == State::untagged) {
        ++report().not_buildings;
        if (feature.state == State::untagged) tally.untagged.push_back(feature.id);
      } else if (feature.state == State::unusable || !lies_in(world, feature.outline)) {
        (feature.state == State::unusable ? tally.unusable : tally.outside).push_back(feature.id);
        report().skipped.push_back(feature.id);
      } else {
        if (feature.state == State::repaired) report().repaired.push_back(feature.id);
        Building building{feature.id, std::move(feature.outline)};
        if (feature.part) tally.parts.push_back(tally.of_default_height.size());
        tally.of_default_height.push_back(!read_heights(feature, keys, building, report()));
        add(std::move(building), table);
      }
    });
    if (mix_stamps(0, keys.path) != stamp) throw changed_input(keys.path);
    if (!tally.parts.empty()) replace_outlines(tally);
    report().default_heights = std::count(tally.of_default_height.begin(), tally.of_default_height.end(), true);
    tell_of_file(keys.path, tally);
  }

  // A building that has parts is drawn as those alone. One of them with no height takes its outline's.
  void replace_outlines(FileTally& tally) {
    const std::span buildings = std::span(inventory_.buildings).subspan(tally.first);
    const std::vector<std::size_t> wholes = wholes_of(buildings, tally.parts, terrain_.world().grid.planet.has_value());
    std::vector<bool> replaced(buildings.size());
    for (std::size_t i = 0; i < wholes.size(); ++i) {
      Building& part = buildings[tally.parts[i]];
      const Building& whole = buildings[wholes[i]];
      // Ids need not differ, so its place tells one whole from another.
      const Vec2 place = whole.footprint.corners[0];
      part.whole = mix_number(mix_number(mix_text(0, whole.id), place.x), place.y);
      if (std::ranges::binary_search(tally.parts, wholes[i])) continue;
      replaced[wholes[i]] = true;
      if (tally.of_default_height[tally.parts[i]] && !tally.of_default_height[wholes[i]] &&
          whole.height > part.min_height) {
        part.height = whole.height;
        tally.of_default_height[tally.parts[i]] = false;
      }
    }
    std::size_t kept = 0;
    for (std::size_t i = 0; i < buildings.size(); ++i) {
      if (replaced[i]) {
        tally.of_default_height[i] = false;
      } else if (kept++ < i) {
        buildings[kept - 1] = std::move(buildings[i]);
      }
    }
    report().outlines = Index(buildings.size() - kept);
    report().buildings = Index(kept);
    inventory_.buildings.resize(tally.first + kept);
  }

  void tell_of_file(const std::string& path, const FileTally& tally) {
    const CityReport& city = report();
    if (!city.repaired.empty()) warn("repaired " + listed(city.repaired, "footprint"));
    if (!tally.unusable.empty()) {
      warn(fmt::format("skipped {} with no area, impossible coordinates or too great a size",
                       listed(tally.unusable, "footprint")));
    }
    if (!tally.outside.empty()) {
      warn(fmt::format("skipped {} past the world's edge", listed(tally.outside, "footprint")));
    }
    if (!tally.untagged.empty()) {
      warn(fmt::format(R"(left out {} with no "building" or height; give a building one, such as "yes")",
                       listed(tally.untagged, "polygon")));
    }
    if (!city.unread_heights.empty()) {
      warn("could not use the stated height or levels of " + listed(city.unread_heights, "building"));
    }
    if (city.passed_over > 0) {
      warn(fmt::format("passed over {} feature{} with no polygon, such as points and lines", city.passed_over,
                       city.passed_over == 1 ? "" : "s"));
    }
    if (city.buildings == 0) {
      warn(fmt::format("{} gives no building{}", path,
                       city.skipped.empty() ? "" : "; if its coordinate system is not the one it states, set \"crs\""));
    }
  }

  const Terrain& terrain_;
  const Progress& progress_;
  Inventory inventory_;
  Index corners_ = 0;
};

}  // namespace

std::vector<std::string> Inventory::credits() const {
  std::vector<std::string> found;
  for (const CityReport& city : cities) {
    if (!city.credit.empty() && std::ranges::count(found, city.credit) == 0) found.push_back(city.credit);
  }
  return found;
}

Inventory take_inventory(const Terrain& terrain, const Progress& progress) {
  return Collector(terrain, progress).run();
}

}  // namespace esker::city
