// The C API: lines, polygons and instances, as flat arrays.
#include <algorithm>

#include "api/c_handles.h"

using namespace esker::api::c;
namespace v1 = esker::v1;

namespace {

const v1::Features& features_of(const esker_features* features) { return the(features, "features").value; }

// Fills `out` with all that `append` adds to a list for each feature.
template <class Item>
esker_status flattened(const esker_features* features, Item* out, size_t length, const auto& append) {
  return guarded([&] {
    std::vector<Item> all;
    for (const v1::Feature& item : features_of(features).items) append(item, all);
    check_room(out, length, all.size());
    std::ranges::copy(all, out);
  });
}

}  // namespace

esker_status esker_terrain_feature_name_count(const esker_terrain* terrain, size_t* count) {
  return guarded([&] { the(count, "count") = terrain_of(terrain).feature_names().size(); });
}

esker_status esker_terrain_feature_name(const esker_terrain* terrain, size_t index, esker_bytes** name) {
  return made(name, [&] {
    const std::vector<std::string> names = terrain_of(terrain).feature_names();
    check_index(index, names.size());
    return names[index];
  });
}

esker_status esker_terrain_features(const esker_terrain* terrain, const char* name, const esker_window* window,
                                    const esker_progress* progress, esker_features** features) {
  return made(features, [&] {
    const v1::Terrain& source = terrain_of(terrain);
    if (window == nullptr) return source.features(text_of(name, "name"), progress_of(progress));
    return source.features(text_of(name, "name"), window_of(*window), progress_of(progress));
  });
}

esker_status esker_features_kind(const esker_features* features, esker_feature_kind* kind) {
  return guarded([&] { the(kind, "kind") = esker_feature_kind(features_of(features).kind); });
}

esker_status esker_features_counts(const esker_features* features, size_t* items, size_t* parts, size_t* points,
                                   size_t* properties) {
  return guarded([&] {
    const v1::Features& all = features_of(features);
    the(items, "items") = all.items.size();
    the(properties, "properties") = all.properties.size();
    the(parts, "parts") = the(points, "points") = 0;
    for (const v1::Feature& item : all.items) {
      *parts += item.parts.size();
      for (const auto& part : item.parts) *points += part.size();
    }
  });
}

esker_status esker_features_property_name(const esker_features* features, size_t index, esker_bytes** name) {
  return made(name, [&] {
    check_index(index, features_of(features).properties.size());
    return features->value.properties[index];
  });
}

esker_status esker_features_ids(const esker_features* features, uint64_t* out, size_t length) {
  return flattened(features, out, length, [](const v1::Feature& item, auto& all) { all.push_back(item.id); });
}

esker_status esker_features_part_counts(const esker_features* features, size_t* out, size_t length) {
  return flattened(features, out, length, [](const v1::Feature& item, auto& all) { all.push_back(item.parts.size()); });
}

esker_status esker_features_point_counts(const esker_features* features, size_t* out, size_t length) {
  return flattened(features, out, length, [](const v1::Feature& item, auto& all) {
    for (const auto& part : item.parts) all.push_back(part.size());
  });
}

esker_status esker_features_points(const esker_features* features, esker_vector* out, size_t length) {
  return flattened(features, out, length, [](const v1::Feature& item, auto& all) {
    for (const auto& part : item.parts) {
      for (const v1::Vector& point : part) all.push_back({point.x, point.y, point.z});
    }
  });
}

esker_status esker_features_values(const esker_features* features, double* out, size_t length) {
  return flattened(features, out, length, [](const v1::Feature& item, auto& all) {
    all.insert(all.end(), item.values.begin(), item.values.end());
  });
}

void esker_features_free(esker_features* features) { delete features; }
