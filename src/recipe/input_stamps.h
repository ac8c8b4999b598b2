// Tells whether the files that a recipe imports have changed.
#pragma once

#include "core/hash.h"
#include "recipe/toml_reader.h"

namespace esker {

// Each file, with a hash that changes when it or one of its side files does.
using InputStamps = std::map<std::filesystem::path, Hash>;

// src/import sets it before `main`. The core alone imports no file.
inline InputStamps (*stamp_inputs)(const Document& document, const std::filesystem::path& folder) = nullptr;

inline InputError changed_input(const std::filesystem::path& file) {
  return InputError(file.string() + " has changed while esker was using it",
                    "once it is written, run the command or make the terrain again");
}

}  // namespace esker
