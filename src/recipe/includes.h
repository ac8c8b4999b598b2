// Loads the recipes that layers with op = "recipe" name. One that works on the ground beneath is spliced into the
// stack, so that its roads, rivers and fields are the terrain's own. Any other becomes the layer's Table::included.
#pragma once

#include "engine/included.h"
#include "recipe/toml_reader.h"

namespace esker {

inline constexpr std::size_t kDeepestIncludes = 8;
inline constexpr std::size_t kMostIncludedLayers = 8192;  // Each placement counts its own.

// A layer's recipe as it was written, with its variables in place.
struct IncludedPart {
  IncludeKeys keys;
  std::filesystem::path file;  // Absolute.
  std::string name;            // As the layer gives it.
  Document document;
};

// It lasts for one load, and reads each file once.
class Includes {
 public:
  // Replaces each layer whose recipe starts from the ground by that recipe's layers. The document has no variables
  // left.
  void splice(Document& document, const std::filesystem::path& folder, bool on_planet);
  // Loads those that are left, once the recipe's world is settled.
  void attach(Recipe& recipe);

 private:
  class Visit;

  IncludedPart open(const Table& layer, const std::filesystem::path& folder, bool on_planet);
  bool starts_from_ground(const Table& layer, const IncludedPart& part, bool on_planet);
  void splice_stack(std::vector<Table>& stack, std::vector<FieldRecipe>& fields, const std::filesystem::path& folder,
                    bool on_planet, const std::string& within);
  void attach_stack(std::vector<Table>& stack, const std::string& field, const Recipe& host);
  void count(const Table& layer, const Document& document);

  std::map<std::filesystem::path, Document> documents_;
  std::vector<std::filesystem::path> chain_;  // The recipes being loaded, outermost first.
  std::size_t layers_ = 0;
};

}  // namespace esker
