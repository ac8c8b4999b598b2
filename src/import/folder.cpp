#include "import/folder.h"

#include <fmt/format.h>

#include <array>
#include <set>
#include <span>

#include "core/error.h"
#include "core/text.h"
#include "formats/gis.h"
#include "import/numbered.h"

namespace esker::ops {
namespace {

namespace fs = std::filesystem;

// How the names of scene counts, masks and error maps end: ASTER's and NASADEM's, ALOS's, and Copernicus's.
constexpr auto kQualityEndings =
    std::to_array<std::string_view>({"num", "swb", "msk", "stk", "acm", "edm", "flm", "hem", "wbm"});
// "mea" is GMTED's mean, which ships with its "min", "max" and "std".
constexpr auto kHeightWords = std::to_array<std::string_view>(
    {"dem", "dsm", "dtm", "elev", "elevation", "height", "heightmap", "heights", "hgt", "mea"});
constexpr auto kOtherWords =
    std::to_array<std::string_view>({"aspect", "att", "count", "err", "error", "flow", "hillshade", "mask", "max",
                                     "min", "normal", "normals", "qa", "quality", "slope", "std", "uncertainty"});

bool among(std::string_view word, std::span<const std::string_view> list) { return std::ranges::count(list, word) > 0; }

fs::path unpacked(const fs::path& file) { return lowercase(file.extension().string()) == ".gz" ? file.stem() : file; }

// Its runs of letters, without the extension.
std::vector<std::string> words_of(const fs::path& file) {
  std::string name = lowercase(unpacked(file).stem().string());
  std::ranges::replace_if(
      name, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  std::vector<std::string> words = split(name, ' ');
  std::erase(words, "");
  return words;
}

bool has_quality_ending(const fs::path& file) {
  const std::vector<std::string> words = words_of(file);
  return !words.empty() && among(words.back(), kQualityEndings);
}

// A hillshade, or a quality raster of a product whose tiles are named by their latitude.
bool is_never_heights(const fs::path& file) {
  const std::vector<std::string> words = words_of(file);
  const auto has = [&](const char* word) { return std::ranges::count(words, word) > 0; };
  return has("hillshade") || (has_quality_ending(file) && (has("n") || has("s")));
}

bool is_packed(const fs::path& file) {
  std::error_code missing;
  return unpacked(file) != file || !fs::exists(file, missing);
}

// Whether a sidecar or a world file lies beside a PNG. It is not opened, since one in colour would be refused.
bool has_place(const fs::path& png) {
  const auto beside = [&](const char* extension) { return fs::path(png).replace_extension(extension); };
  std::error_code missing;
  return std::ranges::any_of(std::array{beside(".png.json"), beside(".pgw"), beside(".pngw"), beside(".wld")},
                             [&](const fs::path& file) { return fs::exists(file, missing); });
}

// Erases the files that pass the test, unless they all do.
void pass_over(std::vector<fs::path>& files, const auto& test) {
  if (!std::ranges::all_of(files, test)) std::erase_if(files, test);
}

// Archives lie beneath the plain files. Those in another coordinate system are what the plain ones were made from.
void put_archives_beneath(std::vector<fs::path>& files, const FilePool& pool) {
  const auto plain = std::stable_partition(files.begin(), files.end(), is_packed);
  if (plain == files.end()) return;
  const std::string crs = pool.info(*plain).crs;
  std::erase_if(files, [&](const fs::path& file) { return is_packed(file) && !same_crs(pool.info(file).crs, crs); });
}

// 1 if its name says that it holds heights, and -1 if it says otherwise.
int rank_of(const fs::path& file) {
  const std::vector<std::string> words = words_of(file);
  const auto has = [&](std::span<const std::string_view> list) {
    return std::ranges::any_of(words, [&](const std::string& word) { return among(word, list); });
  };
  return has(kOtherWords) || has_quality_ending(file) ? -1 : int(has(kHeightWords));
}

struct Entry {
  fs::path path;
  Extent ground;  // A numbered tile's is the point of its numbers.
  Vec2 slack;     // About half a cell, so that the same ground at two spacings is found.
  const HeightmapInfo* info = nullptr;
};

// From west to east. A file with no place has none.
std::vector<Entry> entries_of(const std::vector<fs::path>& files, const FilePool& pool) {
  std::vector<Entry> entries;
  for (const fs::path& file : files) {
    const HeightmapInfo& info = pool.info(file);
    if (info.extent) {
      const Vec2 cell{info.extent->size.x / double(std::max<Index>(info.columns - 1, 1)),
                      info.extent->size.y / double(std::max<Index>(info.rows - 1, 1))};
      entries.push_back({file, *info.extent, cell * 0.51, &info});
    } else if (const std::optional<TileName> name = tile_name(file)) {
      entries.push_back({file, {{double(name->x), double(name->y)}, {}}, {}, &info});
    }
  }
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.ground.origin.x; });
  return entries;
}

bool same_ground(const Entry& a, const Entry& b) {
  const auto near = [&](Vec2 apart) {
    return std::abs(apart.x) <= std::max(a.slack.x, b.slack.x) && std::abs(apart.y) <= std::max(a.slack.y, b.slack.y);
  };
  const Vec2 apart = a.ground.origin - b.ground.origin;
  return near(apart) && near(apart + a.ground.size - b.ground.size) && same_crs(a.info->crs, b.info->crs);
}

// Wherever both have a sample, it is the same, so neither hides anything of the other.
bool agree(const HeightmapReader& a, const HeightmapReader& b) {
  const Window whole{0, 0, a.info().columns, a.info().rows};
  if (whole != Window{0, 0, b.info().columns, b.info().rows}) return false;
  const Index rows = ceil_div(1 << 18, whole.width);
  for (Index row = 0; row < whole.height; row += rows) {
    Raster first(overlap(whole, {0, row, whole.width, rows}));
    Raster second(first.window());
    a.read(first.view());
    b.read(second.view());
    const auto same = [](float x, float y) { return x == y || std::isnan(x) || std::isnan(y); };
    if (!std::ranges::equal(first.samples(), second.samples(), same)) return false;
  }
  return true;
}

// Of rasters of the same ground.
std::vector<fs::path> chosen_among(const std::vector<fs::path>& rivals, const FilePool& pool) {
  const int best = rank_of(std::ranges::max(rivals, {}, rank_of));
  std::vector<fs::path> chosen;
  for (const fs::path& file : rivals) {
    if (rank_of(file) < best) continue;
    for (const fs::path& earlier : chosen) {
      if (agree(*pool.reader(earlier), *pool.reader(file))) continue;
      throw InputError(
          fmt::format("{} and {} cover the same ground, and neither is clearly the elevation model", earlier.string(),
                      file.string()),
          fmt::format(R"(name the files to read, as with path = ["{}"], or move the others away)", earlier.string()));
    }
    chosen.push_back(file);
  }
  return chosen;
}

}  // namespace

std::vector<fs::path> elevation_models(std::vector<fs::path> files, const FilePool& pool) {
  pass_over(files, is_never_heights);
  if (files.size() < 2) return files;
  if (std::ranges::any_of(files, is_packed)) {
    // A download's preview.
    pass_over(files, [&](const fs::path& file) {
      return lowercase(file.extension().string()) == ".png" && !tile_name(file) && !has_place(file);
    });
    put_archives_beneath(files, pool);
  }
  const std::vector<Entry> entries = entries_of(files, pool);
  double widest_slack = 0;
  for (const Entry& entry : entries) widest_slack = std::max(widest_slack, entry.slack.x);
  std::vector<bool> grouped(entries.size());
  std::set<fs::path> passed_over;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (grouped[i]) continue;
    std::vector<fs::path> rivals{entries[i].path};
    const double east = entries[i].ground.origin.x + widest_slack;
    for (std::size_t k = i + 1; k < entries.size() && entries[k].ground.origin.x <= east; ++k) {
      if (grouped[k] || !same_ground(entries[i], entries[k])) continue;
      grouped[k] = true;
      rivals.push_back(entries[k].path);
    }
    if (rivals.size() == 1) continue;
    passed_over.insert(rivals.begin(), rivals.end());
    for (const fs::path& file : chosen_among(rivals, pool)) passed_over.erase(file);
  }
  std::erase_if(files, [&](const fs::path& file) { return passed_over.contains(file); });
  return files;
}

}  // namespace esker::ops
