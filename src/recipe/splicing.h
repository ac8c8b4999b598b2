// Rewrites a recipe's layers and fields so that they can stand in another's stack.
#pragma once

#include "engine/included.h"
#include "engine/layer.h"
#include "recipe/toml_reader.h"

namespace esker {

struct Splice {
  const Table& layer;  // The one that they replace.
  std::string name;    // Of their recipe, for messages.
  std::filesystem::path folder;
  std::optional<Frame> frame;
  double rotation = 0;  // The frame's, in degrees.
  std::string unnamed;  // What their names start with if the layer has none.
};

// Names become "LAYER/name", paths absolute, and places those of the frame. Each layer takes on the replaced one's
// mask, opacity and seed, and the replaced one's name becomes a field of all that they draw.
void adapt(Document& document, const Splice& splice);

// The keys that every layer takes. Any other key is left unchecked.
LayerKeys shared_keys(const Table& layer);

// The terrain's layers, then each field's.
std::vector<std::vector<Table>*> stacks_of(Document& document);

Value place_value(Vec2 place, const Location& where);

}  // namespace esker
