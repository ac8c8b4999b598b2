// What a smoothing brush moves the ground toward.
#pragma once

#include "ops/strokes/brushwork.h"

namespace esker::strokes {

// The ground beneath, blurred under each stroke at that stroke's scale, and void where there is none. Only blocks that
// a stroke touches make a blur. In `prepare` only.
Surface softened(std::span<const Stroke> strokes, const std::shared_ptr<const Brushwork>& brushwork,
                 const Setting& setting);

}  // namespace esker::strokes
