// The layer that lays a town's streets. It is a `path` of many roads, whose lines are planned on the ground beneath it.
#pragma once

#include "city/town.h"

namespace esker::city {

const OpType& streets_op();

// Gives each town that has `streets` a layer of its name: last, or else just before the first road that leads to it.
void add_street_layers(Recipe& recipe);

// The index of a paved town's layer.
std::size_t street_layer_of(const Town& town, const Recipe& recipe);

}  // namespace esker::city
