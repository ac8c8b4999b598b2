// Gathers many small writes into a few large ones.
#pragma once

#include <bit>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace esker {

using ByteSink = std::function<void(std::span<const std::byte>)>;

// A contiguous range, as it lies in memory: little-endian.
void append_bytes(std::string& bytes, const auto& items) {
  static_assert(std::endian::native == std::endian::little);
  const std::span span(items);
  bytes.append(reinterpret_cast<const char*>(span.data()), span.size_bytes());
}

class ByteStream {
 public:
  explicit ByteStream(ByteSink sink) : sink_(std::move(sink)), buffer_(1 << 18) {}

  void bytes(std::span<const std::byte> bytes) {
    if (used_ + bytes.size() > buffer_.size()) flush();
    if (bytes.size() > buffer_.size()) return sink_(bytes);
    if (!bytes.empty()) std::memcpy(buffer_.data() + used_, bytes.data(), bytes.size());
    used_ += bytes.size();
  }
  void text(std::string_view text) { bytes(std::as_bytes(std::span(text))); }
  // Little-endian.
  template <class Value>
  void value(const Value& value) {
    static_assert(std::endian::native == std::endian::little);
    bytes(std::as_bytes(std::span(&value, 1)));
  }

  // Call after the last write.
  void flush() {
    sink_(std::span(buffer_).first(used_));
    used_ = 0;
  }

 private:
  ByteSink sink_;
  std::vector<std::byte> buffer_;
  std::size_t used_ = 0;
};

}  // namespace esker
