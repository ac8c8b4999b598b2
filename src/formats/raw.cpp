#include "formats/raw.h"

#include "core/parallel.h"
#include "formats/codes.h"
#include "formats/sidecar.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little);

class R32Writer final : public HeightmapWriter {
 public:
  R32Writer(const fs::path& path, const HeightmapLayout& layout) : output_(path, layout, false) {}

  void write(ConstView rows) override {
    const Index together = rows.stride == rows.width() ? rows.height() : 1;
    for (Index r = 0; r < rows.height(); r += together) {
      output_.file().append(std::as_bytes(std::span(rows.row(r), together * rows.width())));
    }
  }
  void commit() override { output_.commit(); }

 private:
  OutputWithSidecar output_;
};

class R16Writer final : public HeightmapWriter {
 public:
  R16Writer(const fs::path& path, const HeightmapLayout& layout) : output_(path, layout, true), range_(layout.range) {}

  void write(ConstView rows) override {
    const Index row_bytes = 2 * rows.width();
    bytes_.resize(rows.height() * row_bytes);
    parallel_for(rows.height(), [&](Index r) {
      quantise(rows.row(r), rows.width(), range_, std::endian::little, &bytes_[r * row_bytes], output_.file().path());
    });
    output_.file().append(std::as_bytes(std::span(bytes_)));
  }
  void commit() override { output_.commit(); }

 private:
  OutputWithSidecar output_;
  Range range_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace

std::unique_ptr<HeightmapWriter> create_r16(const fs::path& path, const HeightmapLayout& layout) {
  return std::make_unique<R16Writer>(path, layout);
}

std::unique_ptr<HeightmapWriter> create_r32(const fs::path& path, const HeightmapLayout& layout) {
  return std::make_unique<R32Writer>(path, layout);
}

}  // namespace esker
