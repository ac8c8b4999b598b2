// The parameter tables, as people and programs read them.
#pragma once

#include <span>

#include "engine/op_type.h"

namespace esker {

// "point", "local" or "whole".
std::string reach_name(Reach::Kind kind);

// A list of {name, summary, role, reach, outputs, parameters}.
std::string ops_json(std::span<const OpType> types);

// A list of keys, each as in `ops_json`.
std::string parameters_json(std::span<const Parameter> parameters);

// For a terminal: one line an op, or one op with its keys.
std::string ops_overview(std::span<const OpType> types);
std::string op_help(const OpType& type);

// The manual's reference page.
std::string reference_page(const Registry& registry);

}  // namespace esker
