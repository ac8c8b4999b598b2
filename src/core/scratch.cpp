#include "core/scratch.h"

#include <bit>
#include <cstdlib>
#include <new>

namespace esker {
namespace {

constexpr std::size_t kMostPooled = 64;    // Buffers.
constexpr Index kLargestPooled = 1 << 21;  // Samples; anything larger goes back to the system.

}  // namespace

void Scratch::Free::operator()(float* memory) const { std::free(memory); }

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
    // Room to spare costs nothing until it is touched, and a buffer that must grow is all fresh memory again.
    const std::size_t least = needed * sizeof(float);
    const bool huge = least >= kHugePage;
    const std::size_t bytes = huge ? (least + kHugePage - 1) / kHugePage * kHugePage : std::bit_ceil(least);
    buffer_ = {};
    buffer_.memory.reset(static_cast<float*>(std::aligned_alloc(huge ? kHugePage : kMaxLanes * sizeof(float), bytes)));
    if (!buffer_.memory) throw std::bad_alloc();
    if (on_fresh_scratch != nullptr) on_fresh_scratch(buffer_.memory.get(), least);
    buffer_.capacity = Index(bytes / sizeof(float));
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
