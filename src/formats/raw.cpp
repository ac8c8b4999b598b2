#include "formats/raw.h"

#include <cstring>

#include "core/in_order.h"
#include "formats/codes.h"
#include "formats/sidecar.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little);

// Rows are packed in parallel, and written some at a time: the system takes large writes faster.
class RawWriter final : public HeightmapWriter {
 public:
  RawWriter(const fs::path& path, const HeightmapLayout& layout, bool codes)
      : output_(path, layout, codes), range_(layout.range), codes_(codes) {}

  void write(ConstView rows) override {
    constexpr Index kPartBytes = 1 << 19;
    const Index row_bytes = (codes_ ? 2 : 4) * rows.width();
    const Index part_rows = ceil_div(kPartBytes, row_bytes);
    const auto pack = [&](Index part, Bytes& bytes) {
      const Index count = std::min(part_rows, rows.height() - part * part_rows);
      bytes.resize(count * row_bytes);
      for (Index r = 0; r < count; ++r) pack_row(rows.row(part * part_rows + r), rows.width(), &bytes[r * row_bytes]);
    };
    parallel_in_order(ceil_div(rows.height(), part_rows), parts_, pack,
                      [&](Index, const Bytes& bytes) { output_.file().append(std::as_bytes(std::span(bytes))); });
  }
  void commit() override { output_.commit(); }

 private:
  using Bytes = std::vector<std::uint8_t>;

  void pack_row(const float* heights, Index count, std::uint8_t* out) {
    if (codes_) return quantise(heights, count, range_, std::endian::little, out, output_.file().path());
    std::memcpy(out, heights, count * sizeof(float));
  }

  OutputWithSidecar output_;
  Range range_;
  bool codes_;
  std::vector<Bytes> parts_;
};

}  // namespace

std::unique_ptr<HeightmapWriter> create_r16(const fs::path& path, const HeightmapLayout& layout) {
  return std::make_unique<RawWriter>(path, layout, true);
}

std::unique_ptr<HeightmapWriter> create_r32(const fs::path& path, const HeightmapLayout& layout) {
  return std::make_unique<RawWriter>(path, layout, false);
}

}  // namespace esker
