#include "targets/tileset.h"

#include <fmt/format.h>

#include <charconv>
#include <mutex>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "core/parallel.h"
#include "core/text.h"
#include "formats/glb.h"
#include "globe/frame.h"
#include "platform/output_file.h"
#include "targets/journal.h"
#include "targets/new_folders.h"

namespace esker {
namespace {

namespace fs = std::filesystem;
using city::CityNode;
using city::CityNodeId;
using globe::Frame;
using Json = nlohmann::ordered_json;

// Viewers allow 16 pixels of error by default. That is too much where the error is to draw nothing at all.
constexpr double kWeightOfAbsence = 8;
constexpr double kLeastInnerError = 0.01;  // Metres. With none, a viewer would never reach the leaves and their ids.

// A tile's coordinates are those of its box.
Frame frame_of(const CityNode& node) { return {node.box.center, node.box.axes}; }

// Column by column.
std::array<double, 16> matrix_of(Vec3 x, Vec3 y, Vec3 z, Vec3 origin) {
  return {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1};
}

// The same move, between coordinates that are both east, up and south.
std::array<double, 16> y_up_matrix(const Frame& frame) {
  const auto turn = [](Vec3 v) { return Vec3{v.x, v.z, 0 - v.y}; };
  return matrix_of(turn(frame.axes.east), turn(frame.axes.up), turn(Vec3{} - frame.axes.north), turn(frame.origin));
}

// Cesium cuts a copyright at each semicolon and reads the pieces as HTML, which takes these two references without one.
std::string as_html(std::string_view text) {
  std::string html;
  for (std::size_t i = 0; i < text.size(); ++i) {
    html += text[i] == '<' ? '&' : text[i];
    if (text[i] == '<') html += "lt";
    if (text[i] == '&' && !text.substr(i).starts_with("& ")) html += "amp";
  }
  return html;
}

// Cut as Cesium cuts those of a .glb, so that it shows each once.
std::vector<std::string> credits_of(const city::Inventory& inventory) {
  std::vector<std::string> pieces;
  for (const std::string& credit : inventory.credits()) {
    for (const std::string& piece : split(credit, ';')) {
      const std::string html = as_html(trim(piece));
      if (!html.empty() && std::ranges::count(pieces, html) == 0) pieces.push_back(html);
    }
  }
  return pieces;
}

// A world on a map has its south-west corner at the origin, as in an engine's scene.
Vec3 origin_of(const World& world) {
  if (world.grid.planet || world.crs.empty()) return {};
  return {world.grid.extent.origin.x, world.grid.extent.origin.y, 0};
}

std::string name_of(CityNodeId id, const char* extension) { return fmt::format("{}.{}", id, extension); }

}  // namespace

// The index, or an external tileset.
class Tileset::Page {
 public:
  Page(const Tileset& tileset, CityNodeId root) : tileset_(tileset), nodes_(tileset.tree_.nodes()), root_(root) {}

  std::string text() const {
    Json asset{{"version", "1.1"}};
    for (const std::string& credit : tileset_.credits_) {
      asset["extras"]["cesium"]["credits"].push_back({{"html", credit}});
    }
    // An external tileset's root is placed by the tile that refers to it.
    Json root = tile(root_, root_ == 0 ? std::optional(Frame{tileset_.origin_}) : std::nullopt);
    root["refine"] = "REPLACE";
    const double if_absent = std::max(tileset_.tiles_[root_].error, 2 * length(nodes_[root_].box.half));
    const Json page{{"asset", asset}, {"geometricError", if_absent}, {"root", std::move(root)}};
    return page.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
  }

 private:
  Json tile(CityNodeId id, const std::optional<Frame>& parent) const {
    const CityNode& node = nodes_[id];
    const Vec3 half = node.box.half;
    Json json;
    json["boundingVolume"]["box"] = {0, 0, 0, half.x, 0, 0, 0, half.y, 0, 0, 0, half.z};
    json["geometricError"] = tileset_.tiles_[id].error;
    if (parent) {
      const auto [origin, axes] = frame_of(node).seen_from(*parent);
      json["transform"] = matrix_of(axes.east, axes.north, axes.up, origin);
    }
    const std::string folder = root_ == 0 ? kFolder : "";
    if (id != root_ && tileset_.tiles_[id].pages) {
      json["content"]["uri"] = folder + name_of(id, "json");
      return json;
    }
    if (node.triangles > 0) json["content"]["uri"] = folder + name_of(id, "glb");
    for (CityNodeId i = 0; i < node.children; ++i)
      json["children"].push_back(tile(node.first_child + i, frame_of(node)));
    return json;
  }

  const Tileset& tileset_;
  std::span<const CityNode> nodes_;
  CityNodeId root_;
};

Tileset::Tileset(city::CityTree tree, const World& world, Index page_tiles)
    : tree_(std::move(tree)),
      origin_(origin_of(world)),
      credits_(credits_of(tree_.inventory())),
      tiles_(tree_.nodes().size()) {
  plan(0, false, page_tiles);
}

// Returns how many tiles the node adds to its parent's page.
Index Tileset::plan(CityNodeId id, bool drawn_above, Index page_tiles) {
  const CityNode& node = tree_.nodes()[id];
  if (node.children == 0) return 1;
  const bool drawn = drawn_above || node.triangles > 0;
  Index count = 1;
  for (CityNodeId i = 0; i < node.children; ++i) count += plan(node.first_child + i, drawn, page_tiles);
  tiles_[id] = {std::max(node.error, kLeastInnerError) * (drawn ? 1 : kWeightOfAbsence),
                id != 0 && count >= page_tiles};
  return tiles_[id].pages ? 1 : count;
}

std::vector<std::string> Tileset::contents() const {
  std::vector<std::string> paths;
  for (CityNodeId id = 0; id < tiles_.size(); ++id) {
    if (tiles_[id].pages) paths.push_back(kFolder + name_of(id, "json"));
    if (tree_.nodes()[id].triangles > 0) paths.push_back(kFolder + name_of(id, "glb"));
  }
  return paths;
}

std::optional<std::string> Tileset::bytes(std::string_view path) const {
  if (path == kIndex) return Page(*this, 0).text();
  if (!path.starts_with(kFolder)) return std::nullopt;
  const std::string_view name = path.substr(std::string_view(kFolder).size());
  CityNodeId id = 0;
  if (std::from_chars(name.data(), name.data() + name.size(), id).ec != std::errc()) return std::nullopt;
  if (id >= tiles_.size()) return std::nullopt;
  if (tiles_[id].pages && name == name_of(id, "json")) return Page(*this, id).text();
  if (tree_.nodes()[id].triangles > 0 && name == name_of(id, "glb")) return glb(id);
  return std::nullopt;
}

std::string Tileset::glb(CityNodeId id) const {
  const city::CityMesh made = tree_.mesh(id);
  GlbExtras extras{.name = "buildings"};
  extras.matrix = y_up_matrix(Frame{made.origin, made.axes}.seen_from(frame_of(tree_.nodes()[id])));
  for (const std::string& credit : credits_) extras.copyright += (extras.copyright.empty() ? "" : "; ") + credit;
  std::unordered_map<std::uint32_t, float> rows;
  for (const std::uint32_t number : made.buildings) {
    const auto [row, is_new] = rows.try_emplace(number, float(rows.size()));
    extras.buildings.of_vertices.push_back(row->second);
    if (!is_new) continue;
    const city::Building& building = tree_.inventory().buildings[number];
    extras.buildings.ids.emplace_back(building.id);
    extras.buildings.heights.push_back(building.height);
  }
  std::string bytes;
  write_glb(made.mesh, extras, [&](std::span<const std::byte> part) { append_bytes(bytes, part); });
  return bytes;
}

TilesetReport export_tileset(const Tileset& tileset, const fs::path& folder, const Progress& progress) {
  if (folder.empty()) throw InputError("the output's path is empty");
  const NewFolders folders(folder / Tileset::kFolder);
  make_folder(folder);
  Journal journal(journal_path(folder / "3dtiles"));
  const auto claim = [&](const std::string& path) {
    if (journal.claim(folder / path)) return;
    throw InputError(
        fmt::format("{} is not from a build for 3dtiles, which would replace it", (folder / path).string()),
        "move or delete it, or name another folder");
  };
  const std::vector<std::string> contents = tileset.contents();
  claim(Tileset::kIndex);
  std::ranges::for_each(contents, claim);
  make_folder(folder / Tileset::kFolder);

  TilesetReport report;
  std::once_flag first_change;
  std::mutex mutex;
  const auto write = [&](const std::string& path) {
    progress.check();
    const std::string bytes = tileset.bytes(path).value_or("");
    const std::array file{folder / path};
    journal.make(file, mix_text(0, bytes), [&] {
      std::error_code ignored;
      std::call_once(first_change, [&] { fs::remove(folder / Tileset::kIndex, ignored); });
      write_file(file[0], bytes);
    });
    const std::scoped_lock lock(mutex);
    report.bytes += std::ssize(bytes);
    if (++report.files <= std::ssize(contents))
      progress.report("tiles", double(report.files) / double(contents.size()));
  };
  parallel_for(std::ssize(contents), [&](Index i) { write(contents[i]); });
  write(Tileset::kIndex);
  journal.finish();
  report.kept = journal.kept();
  return report;
}

}  // namespace esker
