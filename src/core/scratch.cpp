#include "core/scratch.h"

#include <new>

namespace esker {
namespace {

constexpr std::align_val_t kAlignment{kMaxLanes * sizeof(float)};
constexpr std::size_t kMostPooled = 64;    // Buffers.
constexpr Index kLargestPooled = 1 << 21;  // Samples; anything larger goes back to the system.

}  // namespace

void Scratch::Free::operator()(float* memory) const { ::operator delete(memory, kAlignment); }

std::vector<Scratch::Buffer>& Scratch::pool() {
  thread_local std::vector<Buffer> buffers;
  return buffers;
}

Scratch::Scratch(const Window& window) {
  const Index stride = ceil_div(window.width, kMaxLanes) * kMaxLanes;
  const Index needed = stride * window.height + kMaxLanes;
  std::vector<Buffer>& idle = pool();
  idle.reserve(kMostPooled);
  if (!idle.empty()) {  // The latest to be returned is the warmest.
    buffer_ = std::move(idle.back());
    idle.pop_back();
  }
  if (buffer_.capacity < needed) {
    buffer_.memory.reset(static_cast<float*>(::operator new(needed * sizeof(float), kAlignment)));
    buffer_.capacity = needed;
  }
  view_ = {buffer_.memory.get(), stride, window};
}

Scratch& Scratch::operator=(Scratch&& other) noexcept {
  std::swap(buffer_, other.buffer_);
  std::swap(view_, other.view_);
  return *this;
}

Scratch::~Scratch() {
  if (buffer_.memory && buffer_.capacity <= kLargestPooled && pool().size() < pool().capacity()) {
    pool().push_back(std::move(buffer_));
  }
}

}  // namespace esker
