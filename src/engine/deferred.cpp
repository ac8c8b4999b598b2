#include "engine/deferred.h"

#include "engine/assembly.h"

namespace esker {
namespace {

Hash mix_tables(Hash key, std::span<const Table> tables) {
  for (const Table& table : tables) {
    for (const Entry& entry : table.entries) key = mix_text(mix_text(key, entry.key), to_text(entry.value));
    key = scramble(key + 1);
  }
  return key;
}

// Leaves the recipe's files open. On the made-up relief a percentage may equal some length that it would not on the
// real one, so the key takes in the layers as they were typed.
Hash dry_run(Recipe& recipe, const Registry& registry, const Progress& progress) {
  const Assembly dry(recipe, registry, progress, std::make_shared<BakeCache>(), Assembly::Run::dry);
  recipe.open_files = dry.recipe().open_files;
  Hash key = mix_tables(dry.heights()->key, recipe.layers);
  for (const FieldRecipe& field : recipe.fields) key = mix_tables(mix_text(key, field.name), field.layers);
  return key;
}

void warn(const Progress& progress, const std::string& name, const std::string& warning) {
  if (progress.on_warning) progress.on_warning(name + ": " + warning);
}

}  // namespace

DeferredTerrain defer_terrain(Recipe recipe, const std::string& name, const Registry& registry,
                              const Progress& progress, const std::shared_ptr<BakeCache>& bakes) {
  Hash key = 0;
  std::vector<std::string> warnings;
  try {
    key = dry_run(recipe, registry, {.cancel = progress.cancel, .on_warning = [&](const std::string& warning) {
                                       warnings.push_back(warning);
                                     }});
  } catch (const InputError&) {
    // The made-up ground may be to blame, so only the real terrain can tell.
    const auto terrain = std::make_shared<const Terrain>(std::move(recipe), registry, progress, bakes);
    return {terrain->heights().key(), [terrain](const Progress&) { return *terrain; }};
  }
  for (const std::string& warning : warnings) warn(progress, name, warning);
  return {key, [=, &registry](const Progress& later) {
            Recipe copy = recipe;
            if (dry_run(copy, registry, {.cancel = later.cancel}) != key) {
              throw InputError("a file that " + name + " imports has changed since the terrain was made",
                               "make the terrain again");
            }
            Progress news = later;
            news.on_warning = [&](const std::string& warning) {
              if (std::ranges::count(warnings, warning) == 0) warn(later, name, warning);
            };
            return Terrain(std::move(copy), registry, news, bakes);
          }};
}

}  // namespace esker
