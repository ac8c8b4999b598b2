// Drafts: quick previews, in which ops that study the whole world do so on fewer samples.
#pragma once

#include "engine/op.h"

namespace esker {

// `samples` a side, or fewer in a draft. Only a measure that bakes, or an op with `ready` and no footprint, is told of
// one.
inline int draft_limited(const Setting& setting, int samples) {
  return int(std::min<Index>(samples, setting.draft_samples.value_or(samples)));
}

}  // namespace esker
