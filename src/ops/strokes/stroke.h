// One stroke of a brush, and the row of a recipe that holds it.
#pragma once

#include "engine/op.h"

namespace esker::strokes {

inline constexpr int kMostStrokes = 32'768;  // In a layer.
inline constexpr int kMostPointsInStroke = 4096;
inline constexpr Index kMostPoints = Index(1) << 20;  // In a layer.

struct Stroke {
  double radius = 0;  // Metres.
  double amount = 0;
  std::vector<Vec2> places;
  Location where;
  std::size_t number = 0;  // From 1.

  // Throws an error that points at its row, and reads "stroke 7 of "strokes" `fault`".
  [[noreturn]] void fail(const std::string& fault, const std::string& hint) const;
};

// `rows` are lists of four numbers or more. Throws for a row that is no stroke in any world.
std::vector<Stroke> read_strokes(const Value& rows);

}  // namespace esker::strokes
