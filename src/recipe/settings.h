// Applies KEY=VALUE overrides to a recipe.
#pragma once

#include "engine/op_type.h"
#include "recipe/toml_reader.h"

namespace esker {

// The name of the source of a setting that a program made.
constexpr auto kSettingInCode = "set";

// KEY is seed, world.KEY, layer.WHICH.KEY, material.WHICH.KEY or field.NAME.WHICH.KEY, where WHICH is a name or a
// number from 1. Keys of the recipe that the new value displaces, or leaves without effect, are dropped. Earlier
// settings are kept, so that two which clash are an error.
void apply_setting(Document& document, const std::string& setting, const Registry& registry);

// The same for a value that is already read. `entry.key` is the whole KEY.
void apply_setting(Document& document, Entry entry, const Registry& registry);

// The VALUE of a setting. A shell strips quotes, so whatever is not TOML is text, or in brackets a list of texts.
Value read_setting_value(const std::string& text, const Location& where);

}  // namespace esker
