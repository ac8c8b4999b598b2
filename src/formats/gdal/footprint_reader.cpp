#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogrsf_frmts.h>
#include <utf8.h>

#include <array>
#include <fstream>
#include <sstream>
#include <utility>

#include "core/text.h"
#include "formats/gdal/areas.h"
#include "formats/gdal/building_tags.h"
#include "formats/gdal/outline.h"
#include "formats/gdal/vector_file.h"
#include "formats/text_file.h"

namespace esker::gdal {
namespace {

using Choice = FootprintRequest::Choice;
using State = FootprintFeature::State;

// A GeoJSON polygon's text has more arrays than what was read of it: a ring or a part is lost, or all of it.
bool lost_a_ring(const OGRFeature& feature, const std::vector<Part>& parts) {
  const char* native = feature.GetNativeData();
  if (native == nullptr) return false;
  const OGRGeometry* geometry = feature.GetGeometryRef();
  Index kept = std::ssize(parts) + Index(geometry != nullptr && wkbFlatten(geometry->getGeometryType()) != wkbPolygon);
  for (const Part& part : parts) {
    for (const Ring& ring : part) kept += 1 + std::ssize(ring);
  }
  const auto has_more = [&](std::string_view text) { return std::ranges::count(text, '[') > kept; };
  if (!has_more(native)) return false;  // Parsing is slow.
  const CPLJSONObject given = parsed(native);
  return lowercase(given.GetString("geometry/type")).ends_with("polygon") &&
         has_more(given.GetObj("geometry/coordinates").Format(CPLJSONObject::PrettyFormat::Plain));
}

bool has_areas(OGRLayer& layer) {
  const OGRwkbGeometryType type = wkbFlatten(layer.GetGeomType());
  if (type != wkbUnknown && type != wkbGeometryCollection) return is_area(type);
  for (const auto& feature : layer) {
    if (areas_of(*feature).found) return true;
  }
  return false;
}

class FootprintFile : VectorFile {
 public:
  explicit FootprintFile(const FootprintRequest& request) : VectorFile(request, ""), outliner_(request.planet) {
    refuse_unsorted_osm();
    layer_ = &choose_layer();
    // GDAL reads on without it, and every height would be the default.
    if (driver() == "ESRI Shapefile" && layer_->GetLayerDefn()->GetFieldCount() == 0) {
      throw InputError(request.path.where, fmt::format("the .dbf file of {} is missing or unreadable", path()),
                       "keep a shapefile's .shp, .shx, .dbf and .prj together");
    }
    transform_ = choose_transform(*layer_);
    attributes_.emplace(*layer_);
    if (ways_ = osm_ways(); ways_ != nullptr) way_attributes_.emplace(*ways_);
    own_ids_ = is_own_number(request.id_attribute.text);
    for (const Choice* chosen : {&request.id_attribute, &request.height_attribute, &request.levels_attribute}) {
      if (chosen->text.empty() || (own_ids_ && chosen == &request.id_attribute)) continue;
      if (attributes_->column(chosen->text) >= 0) continue;
      if (!attributes_->from_osm()) throw no_attribute(*chosen);
      unmet_.push_back(chosen);
    }
  }

  void read(const FootprintSink& take) {
    double share = 0;
    const auto read_all = [&](auto fetch) {
      while (const OGRFeatureUniquePtr feature = next(fetch)) {
        if (auto footprint = footprint_of(*feature)) take(*std::move(footprint), std::clamp(share, 0.0, 1.0));
      }
    };
    if (driver() == "OSM") {
      // Its layers come mixed, in one pass through the file.
      dataset().ExecuteSQL("SET interest_layers = lines,multipolygons", nullptr, nullptr);
      read_all([&] { return dataset().GetNextFeature(nullptr, &share, nullptr, nullptr); });
    } else {
      const auto count = double(layer_->GetFeatureCount() + (ways_ != nullptr ? ways_->GetFeatureCount() : 0));
      for (OGRLayer* layer : {layer_, ways_}) {
        if (layer == nullptr) continue;
        layer->ResetReading();
        read_all([&] {
          share += 1 / std::max(count, 1.0);
          return layer->GetNextFeature();
        });
      }
    }
    if (!unmet_.empty()) throw no_attribute(*unmet_.front());
  }

 private:
  // GDAL drops, in silence, a way that comes before its nodes, as in Overpass's usual output.
  void refuse_unsorted_osm() const {
    if (driver() != "OSM") return;
    std::ifstream file(path());
    std::istringstream decoded(request_.decoded);
    std::istream& xml = copy_ ? static_cast<std::istream&>(decoded) : file;
    if (xml.peek() == 0) return;  // A .pbf starts so.
    constexpr std::array<std::string_view, 3> kOrder = {"node ", "way ", "relation "};
    const auto* reached = kOrder.begin();
    for (std::string element; std::getline(xml, element, '<');) {
      const auto* kind = std::ranges::find_if(kOrder, [&](std::string_view name) { return element.starts_with(name); });
      if (kind == kOrder.end()) continue;
      if (kind < std::exchange(reached, kind)) {
        throw InputError(request_.path.where,
                         fmt::format("{} does not list its nodes first, then its ways, then its relations", path()),
                         "sort it with osmium sort, or export it from Overpass as GeoJSON");
      }
    }
  }

  // As GDAL's OSM driver names and fills them, in its own files and in ogr2ogr's copies.
  OGRLayer* osm_layer(const char* name) const {
    OGRLayer* layer = dataset().GetLayerByName(name);
    return layer != nullptr && Attributes(*layer).from_osm() ? layer : nullptr;
  }

  // The driver takes a closed way that has only "building:part" for a line.
  OGRLayer* osm_ways() const { return layer_ == osm_layer("multipolygons") ? osm_layer("lines") : nullptr; }

  OGRLayer& choose_layer() const {
    GDALDataset& dataset = this->dataset();
    const Choice& chosen = request_.layer;
    if (OGRLayer* areas = osm_layer("multipolygons")) {
      if (chosen.text.empty() || chosen.text == areas->GetName()) return *areas;
      if (driver() == "OSM")
        throw InputError(chosen.where, path() + " has no layers to choose from", "remove \"layer\"");
    }
    if (chosen.text.empty() && dataset.GetLayerCount() == 1) return *dataset.GetLayer(0);
    std::vector<std::string> names;
    for (OGRLayer* layer : dataset.GetLayers()) {
      if (!chosen.text.empty() && chosen.text == layer->GetName()) return *layer;
      if (!chosen.text.empty() || has_areas(*layer)) names.emplace_back(layer->GetName());
    }
    if (!chosen.text.empty()) {
      throw InputError(chosen.where, fmt::format("{} has no layer \"{}\"", path(), chosen.text),
                       suggest(chosen.text, names));
    }
    if (names.empty()) throw InputError(request_.path.where, fmt::format("{} has no layer of polygons", path()), "");
    if (names.size() > 1) {
      throw InputError(request_.path.where,
                       fmt::format("{} has several layers of polygons: {}", path(), fmt::join(names, ", ")),
                       fmt::format("name one, as with layer = \"{}\"", names.front()));
    }
    return *dataset.GetLayerByName(names.front().c_str());
  }

  // A GeoPackage's key, or GeoJSON's numbers, which GDAL does not list among the attributes.
  bool is_own_number(const std::string& name) const {
    return !name.empty() && layer_->GetLayerDefn()->GetFieldIndex(name.c_str()) < 0 &&
           lowercase(name) == (driver() == "GeoJSON" ? "id" : lowercase(layer_->GetFIDColumn()));
  }

  InputError no_attribute(const Choice& chosen) const {
    const OGRFeatureDefn& fields = *layer_->GetLayerDefn();
    std::vector<std::string> known(std::size_t(fields.GetFieldCount()));
    for (std::size_t i = 0; i < known.size(); ++i) known[i] = fields.GetFieldDefn(int(i))->GetNameRef();
    return {chosen.where, fmt::format("{} has no attribute \"{}\"", path(), chosen.text),
            known.empty() ? "it has none at all" : suggest(chosen.text, known)};
  }

  InputError garbled(const OGRFeature& feature) const {
    if (driver() == "GeoJSON") {
      std::ifstream file(path());
      std::string line;
      for (Index number = 1; std::getline(file, line); ++number) {
        if (utf8::is_valid(line.begin(), line.end())) continue;
        const InputError error = not_utf8(path(), number);
        return {request_.path.where, error.cause(), error.hint()};
      }
    }
    return {request_.path.where,
            fmt::format("the text of feature {} in {} is not UTF-8; it may be Windows-1252", feature.GetFID(), path()),
            driver() == "ESRI Shapefile" ? "name its code page, such as 1252, in a .cpg file beside it"
                                         : "save the file again with its text in UTF-8"};
  }

  std::string value_of(const OGRFeature& feature, const Attributes& attributes, const Choice& chosen,
                       const std::string& usual) {
    std::string value = attributes.value(feature, chosen.text.empty() ? usual : chosen.text);
    if (!value.empty()) std::erase(unmet_, &chosen);
    return value;
  }

  std::string id_of(const OGRFeature& feature, const Attributes& attributes, bool is_way) {
    if (std::string id = own_ids_ ? "" : value_of(feature, attributes, request_.id_attribute, "id"); !id.empty())
      return id;
    if (!is_way && driver() != "OSM") return std::to_string(feature.GetFID());
    const std::string way = attributes.value(feature, is_way ? "osm_id" : "osm_way_id");
    return way.empty() ? "relation/" + attributes.value(feature, "osm_id") : "way/" + way;
  }

  // None for an OSM way that is no part of a building.
  std::optional<FootprintFeature> footprint_of(const OGRFeature& feature) {
    const bool is_way = way_attributes_ && feature.GetDefnRef() == ways_->GetLayerDefn();
    const Attributes& attributes = is_way ? *way_attributes_ : *attributes_;
    FootprintFeature result{.id = id_of(feature, attributes, is_way),
                            .height = value_of(feature, attributes, request_.height_attribute, "height"),
                            .levels = value_of(feature, attributes, request_.levels_attribute, "building:levels"),
                            .min_height = attributes.value(feature, "min_height"),
                            .min_level = attributes.value(feature, "building:min_level")};
    const auto states = [](const std::string& typed) { return !trim(typed).empty() && trim(typed) != "0"; };
    const Use use = use_of(feature, attributes, states(result.height) || states(result.levels));
    result.part = use == Use::part;
    if (is_way && !result.part) return std::nullopt;
    for (const std::string* text : {&result.id, &result.height, &result.levels, &result.min_height}) {
      if (!utf8::is_valid(text->begin(), text->end())) throw garbled(feature);
    }
    Areas areas = is_way ? area_within(feature) : areas_of(feature);
    if (use == Use::other || use == Use::untagged) {
      if (areas.found) result.state = use == Use::other ? State::not_building : State::untagged;
      return result;
    }
    const bool incomplete = lost_a_ring(feature, areas.parts);
    if (lost_ || (incomplete && !areas.found) || areas.corners > kMostFootprintCorners) {
      result.state = State::unusable;
    } else if (areas.found) {
      if (transform_) transform(*transform_, areas.parts);
      result.state = outliner_.outline(std::move(areas.parts), result.outline);
      if (incomplete && result.state == State::sound) result.state = State::repaired;
    }
    return result;
  }

  Outliner outliner_;
  OGRLayer* layer_ = nullptr;
  OGRLayer* ways_ = nullptr;
  std::optional<Attributes> attributes_;
  std::optional<Attributes> way_attributes_;
  Transform transform_;
  bool own_ids_ = false;
  std::vector<const Choice*> unmet_;  // Attributes that are no column, and that no feature so far has as a tag.
};

}  // namespace

void read_footprint_file(const FootprintRequest& request, const FootprintSink& take) {
  FootprintFile(request).read(take);
}

}  // namespace esker::gdal
