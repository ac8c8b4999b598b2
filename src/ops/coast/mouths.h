// Rivers whose lower reaches the sea has cut away. Each falls down the cliff, and ends at its foot.
#pragma once

#include "hydrology/drainage.h"
#include "ops/coast/surf.h"

namespace esker::ops::shore {

// `study` is shore::study's.
std::shared_ptr<const hydrology::Drainage> shortened(std::shared_ptr<const hydrology::Drainage> rivers,
                                                     const Setting& setting, std::shared_ptr<const Surf> surf,
                                                     const std::vector<Surface>& study);

}  // namespace esker::ops::shore
