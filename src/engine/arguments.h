// Checks what a recipe gives against a table of parameters.
#pragma once

#include <filesystem>
#include <span>

#include "engine/parameters.h"

namespace esker {

// What relative values are relative to.
struct Bearings {
  std::filesystem::path folder;
  double cell = 1;                // Metres; 0 until the world is settled, NaN where cells mean nothing.
  std::function<Range()> relief;  // Asked only for a percentage. If empty, a valid number stands in.
  bool planet = false;            // Places are then [longitude, latitude] in degrees.
};

// Throws at the first key that is in neither list. `owner` names the table in the message.
void refuse_unknown_keys(const Table& table, std::string_view owner, std::span<const Parameter> parameters,
                         std::span<const Parameter> more = {});

// The first of its conditions that `table` does not meet, or null if `parameter` applies.
const Parameter::Condition* unmet_condition(const Parameter& parameter, const Table& table,
                                            std::span<const Parameter> parameters);

// The entries that `parameters` declares, checked and in their order: numbers in metres, choices in lower case, paths
// from the working folder.
Table resolve_arguments(const Table& table, std::string_view owner, std::span<const Parameter> parameters,
                        const Bearings& bearings);

void store_arguments(const Table& resolved, std::span<const Parameter> parameters, void* owner);

// All three steps, for a struct that declares every key of the table.
template <class Keys>
Keys read_keys(const Table& table, std::string_view owner, const Bearings& bearings = {}) {
  static const std::vector<Parameter> parameters = Parameters<Keys>::table();
  refuse_unknown_keys(table, owner, parameters);
  Keys keys;
  store_arguments(resolve_arguments(table, owner, parameters, bearings), parameters, &keys);
  return keys;
}

}  // namespace esker
