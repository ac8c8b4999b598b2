// A world that is laid out round a feathered import, with invented land about it.
#pragma once

#include "engine/op.h"

namespace esker {

// A slot of Setting::open_file that no path can name. That import fills it when it gives the world its grid.
inline constexpr std::string_view kExtendedSurvey{"\0extended survey", 16};

// If so, Setting::imported_cell is the survey's.
inline bool extends_survey(const Setting& setting) {
  return setting.imported_cell && setting.open_file(std::string(kExtendedSurvey)) != nullptr;
}

// The footprint of such an import is 1 on its own samples, and at most this beside them.
inline constexpr float kBesideSurvey = 0.99999F;

// For Setting::output_beneath; no recipe can name it. It is the field that the latest erosion keeps, if any.
inline constexpr std::string_view kKeptGround = "!kept";

}  // namespace esker
