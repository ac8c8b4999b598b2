// Working memory for one block.
#pragma once

#include <memory>

#include "core/raster.h"

namespace esker {

inline constexpr std::size_t kHugePage = std::size_t(2) << 20;  // Bytes. Larger buffers are aligned to it.

// Told of each new buffer before it is filled, for advice to the operating system. It is set before `main`, if at all.
inline void (*on_fresh_scratch)(void* memory, std::size_t bytes) = nullptr;

// The widest SIMD vector, in floats.
inline constexpr Index kMaxLanes = 16;

// Samples borrowed from the calling thread's pool, so that block after block reuses the same warm memory. They start
// with any content. Rows are aligned and padded to kMaxLanes, and a vector may be read from any sample.
class Scratch {
 public:
  Scratch() = default;
  explicit Scratch(const Window& window);
  Scratch(Scratch&&) = default;
  Scratch& operator=(Scratch&& other) noexcept;
  ~Scratch();

  View view() const { return view_; }

 private:
  struct Free {
    void operator()(float* memory) const;
  };
  struct Buffer {
    std::unique_ptr<float, Free> memory;
    Index capacity = 0;
  };
  static std::vector<Buffer>& pool();

  Buffer buffer_;
  View view_;
};

}  // namespace esker
