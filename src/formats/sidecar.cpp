#include "formats/sidecar.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "core/text.h"
#include "formats/text_file.h"

namespace esker {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr int kVersion = 1;
constexpr Index kMaxBytes = 1 << 20;

class Fields {
 public:
  explicit Fields(const fs::path& path) : path_(path) {
    TextFile file(path);
    if (file.bytes() > kMaxBytes) throw unreadable(path, "a sidecar is at most 1 MiB");
    const std::string text = file.read_rest();
    std::set<std::string> keys;
    std::string key;
    const auto each = [&](int depth, Json::parse_event_t event, Json& parsed) {
      // At once, since the rest may be of a form that this version does not know.
      if (depth == 1 && key == "version" && parsed.is_number() && parsed.get<double>() > kVersion) {
        throw unreadable(
            path,
            fmt::format("this sidecar is version {}, and this esker reads version {}", parsed.get<double>(), kVersion),
            "install a later esker");
      }
      if (depth > 2) throw unreadable(path, "a sidecar is one JSON object of numbers, pairs and strings");
      if (event != Json::parse_event_t::key || depth != 1) return true;
      key = lowercase(parsed.get<std::string>());
      if (!keys.insert(key).second) throw unreadable(path, fmt::format("\"{}\" is given twice", key));
      return true;
    };
    Json parsed;
    try {
      parsed = Json::parse(text, each, true, /*ignore_comments=*/true);
    } catch (const Json::exception& error) {
      if (const auto line = first_line_not_utf8(text)) throw not_utf8(path, *line);
      const std::string message = error.what();
      throw unreadable(path, message.substr(message.find("] ") + 2),
                       "a sidecar is JSON, saved as UTF-8, with straight quotes and decimal points");
    }
    if (!parsed.is_object()) throw unreadable(path, "a sidecar is one JSON object");
    for (const auto& [name, value] : parsed.items()) json_[lowercase(name)] = value;
  }

  bool has(const char* key) const { return json_.contains(key); }

  // A sidecar that states none is version 1, whatever versions there come to be.
  void check_version() const {
    if (has("version") && at("version") != kVersion) throw must_be("version", std::to_string(kVersion));
  }

  void allow_only(const std::vector<std::string>& known) const {
    for (const auto& [key, value] : json_.items()) {
      if (std::ranges::find(known, key) != known.end()) continue;
      throw unreadable(path_, fmt::format("this sidecar can have no key \"{}\"", key), suggest(key, known));
    }
  }

  Index count(const char* key) const {
    const double value = at(key).is_number() ? at(key).get<double>() : 0;
    if (value < 1 || value > kMaxFileSide || value != std::floor(value)) {
      throw must_be(key, fmt::format("a whole number from 1 to {}", kMaxFileSide));
    }
    return Index(value);
  }

  Vec2 pair(const char* key) const {
    const Json& value = at(key);
    const auto fits = [](const Json& number) {
      return number.is_number() && std::abs(number.get<double>()) <= std::numeric_limits<float>::max();
    };
    if (!value.is_array() || value.size() != 2 || !fits(value[0]) || !fits(value[1])) {
      throw must_be(key, "two numbers of metres with decimal points, as in [0, 1000.5]");
    }
    return {value[0].get<double>(), value[1].get<double>()};
  }

  std::string text(const char* key) const {
    if (!at(key).is_string()) throw must_be(key, "a string");
    return at(key).get<std::string>();
  }

  InputError must_be(const char* key, const std::string& what) const {
    return unreadable(path_, fmt::format("\"{}\" must be {}", key, what));
  }

 private:
  const Json& at(const char* key) const {
    if (!has(key)) throw unreadable(path_, fmt::format("the sidecar lacks \"{}\"", key));
    return json_.at(key);
  }

  fs::path path_;
  Json json_ = Json::object();
};

}  // namespace

// A link shares the sidecar of the file that it leads to, unless it has its own.
std::optional<Sidecar> read_sidecar(const fs::path& heightmap, std::optional<bool> integer) {
  Sidecar sidecar{sidecar_path(heightmap)};
  std::error_code error;
  // As Windows may have named it.
  for (const char* ending : {".JSON", ".json.txt"}) {
    if (!fs::exists(sidecar.path, error)) sidecar.path = heightmap.string() + ending;
  }
  if (!fs::exists(sidecar.path, error)) return std::nullopt;
  const Fields fields(sidecar.path);
  fields.check_version();
  std::vector<std::string> keys = {"version", "columns", "rows", "origin", "size", "crs"};
  if (integer.value_or(true)) keys.emplace_back("range");
  fields.allow_only(keys);

  HeightmapInfo& info = sidecar.info;
  info.columns = fields.count("columns");
  info.rows = fields.count("rows");
  if (fields.has("origin") || fields.has("size")) {
    const Vec2 size = fields.pair("size");
    const auto spans = [](double side, Index samples) { return samples == 1 ? side >= 0 : side > 0; };
    if (!spans(size.x, info.columns) || !spans(size.y, info.rows)) throw fields.must_be("size", "above zero");
    info.extent = Extent{fields.has("origin") ? fields.pair("origin") : Vec2{}, size};
  }
  if (fields.has("crs")) info.crs = fields.text("crs");
  if (!info.crs.empty() && info.crs.find('[') == std::string::npos) {
    throw fields.must_be("crs", "WKT, as gdalsrsinfo -o wkt2 --single-line prints it");
  }
  info.in_degrees = std::min(info.crs.find("GEOGC"), info.crs.find("GEODCRS")) < info.crs.find("PROJC");
  if (integer.value_or(fields.has("range"))) {
    const Vec2 ends = fields.pair("range");
    sidecar.range = {ends.x, ends.y};
    info.scaled = true;
    if (sidecar.range.empty()) throw fields.must_be("range", "the low end, then the high end");
  }
  return sidecar;
}

void refuse_picture_over_heightmap(const fs::path& picture) {
  if (std::error_code missing; exists(picture, missing) && exists(sidecar_path(picture), missing)) {
    throw InputError(fmt::format("the picture would replace the heightmap {}", picture.string()),
                     "give it another name, or remove the heightmap and its .json");
  }
}

InputError disagreement(const fs::path& heightmap, const Sidecar& sidecar, const std::string& found) {
  return unreadable(heightmap,
                    fmt::format("{} describes {} x {} samples of {} bits, but the file has {}", sidecar.path.string(),
                                sidecar.info.columns, sidecar.info.rows, sidecar.range.empty() ? 32 : 16, found),
                    "the file is cut off or changed: build it again, or correct the sidecar");
}

OutputWithSidecar::OutputWithSidecar(const fs::path& path, const HeightmapLayout& layout, bool integer)
    : file_(path), sidecar_(sidecar_path(path)) {
  const auto pair = [](double a, double b) { return fmt::format("[{}, {}]", a, b); };
  const auto& [origin, size] = layout.extent;
  std::string text = fmt::format("{{\n  \"version\": {}", kVersion);
  const auto add = [&](const char* key, const auto& value) { text += fmt::format(",\n  \"{}\": {}", key, value); };
  add("columns", layout.columns);
  add("rows", layout.rows);
  add("origin", pair(origin.x, origin.y));
  add("size", pair(size.x, size.y));
  if (integer) add("range", pair(layout.range.low, layout.range.high));
  if (!layout.crs.empty()) add("crs", Json(layout.crs).dump(-1, ' ', false, Json::error_handler_t::replace));
  text += "\n}\n";
  sidecar_.append(std::as_bytes(std::span(text)));
}

}  // namespace esker
