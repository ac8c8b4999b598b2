// The keys of [world], and where they put it.
#pragma once

#include "engine/op.h"

namespace esker {

struct WorldKeys {
  Vec2 size{8000, 8000};
  Vec2 resolution{1025, 1025};
  std::optional<Vec2> spacing;
  Vec2 origin;
  std::optional<Vec2> center;
  std::string crs;
  std::optional<double> sea_level;
  bool wrap = false;
  bool endless = false;

  static void describe(Parameters<WorldKeys>& p);
};

// Where the world lies, and the first import's grid as it would be there.
struct WorldPlacement {
  Extent extent;
  std::string crs;
  std::optional<Georeference> native;
};

inline bool is_list(const Entry& entry) { return entry.value.as<Value::List>() != nullptr; }

// Before any projection.
Extent extent_of(const Table& table, const WorldKeys& keys, const std::optional<Georeference>& native);

// For a world with a coordinate system, or on a file that has one. src/import sets it before `main`.
inline WorldPlacement (*place_on_map)(const Table& table, const WorldKeys& keys,
                                      std::optional<Georeference> native) = nullptr;

}  // namespace esker
