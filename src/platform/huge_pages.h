// Fresh memory costs a page fault every 4 KiB, which takes longer than filling the page with noise.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

#include "core/scratch.h"

namespace esker {

// Asks for huge pages wherever a whole one fits in memory that is about to be filled. The system may decline.
inline void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr) {
    madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace esker
