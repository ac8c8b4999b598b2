// Fits physical erosion's lattice to the world and to the size of the input's shapes.
#pragma once

#include "engine/op.h"
#include "ops/erode/physical/country.h"

namespace esker::erosion::physical {

// Sets the country's lattice and what follows it. `valleys` is the key of that name.
void fit_scale(const Setting& setting, std::optional<double> valleys, Country& country);

// Moves a country that extends a survey from its draft's lattice to the level of that which has the survey's cells.
void fit_to_survey(const Setting& setting, Country& country);

}  // namespace esker::erosion::physical
