// A terrain's lines, polygons and instances.
#include "api/inside.h"

namespace esker {
namespace {

v1::Features features_in(const v1::Terrain& terrain, const std::string& name, const v1::Window* window,
                         const v1::Progress& progress) {
  const auto& state = v1::Inside::of(terrain);
  return api::call(state.threads, progress, [&](const Progress& told) {
    const Grid& grid = state.terrain.world().grid;
    std::optional<Extent> area;
    if (window != nullptr) area = grid.extent_of(api::checked(*window, grid));
    const auto found = state.terrain.features(name, area, told);
    v1::Features features{v1::FeatureKind(found->kind), found->properties};
    features.items.reserve(found->items.size());
    for (const Feature& item : found->items) {
      v1::Feature& copy = features.items.emplace_back(v1::Feature{item.id, {}, item.values});
      for (const std::vector<Vec3>& part : item.parts) {
        std::ranges::transform(part, copy.parts.emplace_back(part.size()).begin(), outer);
      }
    }
    return features;
  });
}

}  // namespace

std::vector<std::string> v1::Terrain::feature_names() const { return state_->terrain.feature_names(); }

v1::Features v1::Terrain::features(const std::string& name, const Progress& progress) const {
  return features_in(*this, name, nullptr, progress);
}

v1::Features v1::Terrain::features(const std::string& name, const Window& window, const Progress& progress) const {
  return features_in(*this, name, &window, progress);
}

}  // namespace esker
