// How the program takes memory from the system. A library must leave this to its host.
#include <cstdlib>
#include <new>

#include "platform/huge_pages.h"

#ifdef __GLIBC__
#include <malloc.h>

namespace {

// glibc reaches these limits by itself in time, but until then hands back rasters that are wanted again at once.
[[gnu::constructor]] void keep_freed_memory() {
  constexpr int kLargestKept = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestKept);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestKept);
  mallopt(M_TOP_PAD, int(esker::kHugePage));
}

}  // namespace
#endif

void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
  void* const memory = std::malloc(bytes > 0 ? bytes : 1);
  if (memory != nullptr) esker::prefer_huge_pages(memory, bytes);
  return memory;
}

void* operator new(std::size_t bytes) {
  void* const memory = operator new(bytes, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, const std::nothrow_t&) noexcept { std::free(memory); }
