// Drafts: quick previews, in which ops that study the whole world do so on fewer samples.
#pragma once

#include "engine/op.h"

namespace esker {

// `samples` a side, or fewer in a draft. The op must list Hook::drafts.
inline int draft_limited(const Setting& setting, int samples) {
  return int(std::min<Index>(samples, setting.draft_samples.value_or(samples)));
}

}  // namespace esker
