#include "formats/raw.h"

#include <fmt/format.h>

#include "core/parallel.h"
#include "formats/codes.h"
#include "formats/sidecar.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little);

template <class Sample>
class RawReader final : public HeightmapReader {
 public:
  RawReader(File file, HeightmapInfo info, Range range)
      : file_(std::move(file)), info_(std::move(info)), range_(range) {
    if (std::is_integral_v<Sample>) info_.step = range.span() / kTopCode;
  }

  const HeightmapInfo& info() const override { return info_; }

  void read(View out) const override {
    std::vector<Sample> stored(out.width());
    for (Index r = 0; r < out.height(); ++r) {
      const Index first = (out.window.row + r) * info_.columns + out.window.column;
      file_.read(first * Index(sizeof(Sample)), std::as_writable_bytes(std::span(stored)));
      std::ranges::transform(stored, out.row(r), [this](Sample sample) { return this->metres(sample); });
    }
  }

 private:
  float metres(std::uint16_t code) const { return height_of(code, range_); }
  float metres(float height) const { return std::isfinite(height) ? height : kVoid; }

  File file_;
  HeightmapInfo info_;
  Range range_;
};

template <class Sample>
std::unique_ptr<HeightmapReader> open_raw(const fs::path& path) {
  constexpr bool kInteger = std::is_integral_v<Sample>;
  constexpr Index kBytes = sizeof(Sample);
  File file = File::open(path);
  const Index size = file.size();
  if (const auto sidecar = read_sidecar(path, kInteger)) {
    if (const Index stated = sidecar->info.columns * sidecar->info.rows * kBytes; size != stated) {
      throw disagreement(path, *sidecar, fmt::format("{} bytes, not {}", size, stated));
    }
    return std::make_unique<RawReader<Sample>>(std::move(file), sidecar->info, sidecar->range);
  }
  const Index side = std::llround(std::sqrt(double(size) / kBytes));
  if (side < 1 || side > kMaxFileSide || side * side * kBytes != size) {
    throw unreadable(
        path, fmt::format("it has no sidecar, and {} bytes are no square of {}-bit samples", size, 8 * kBytes),
        fmt::format(
            R"(unless it is cut off, give its shape in {}.json: {{"version": 1, "columns": 1025, "rows": 513{}}})",
            path.string(), kInteger ? R"(, "range": [0, 1000])" : ""));
  }
  const Range codes{0, kTopCode};
  HeightmapInfo info{side, side};
  if (kInteger) info.unscaled_codes = codes;
  return std::make_unique<RawReader<Sample>>(std::move(file), info, codes);
}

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

std::unique_ptr<HeightmapReader> open_r16(const fs::path& path) { return open_raw<std::uint16_t>(path); }
std::unique_ptr<HeightmapReader> open_r32(const fs::path& path) { return open_raw<float>(path); }

std::unique_ptr<HeightmapWriter> create_r16(const fs::path& path, const HeightmapLayout& layout) {
  return std::make_unique<R16Writer>(path, layout);
}

std::unique_ptr<HeightmapWriter> create_r32(const fs::path& path, const HeightmapLayout& layout) {
  return std::make_unique<R32Writer>(path, layout);
}

std::unique_ptr<HeightmapReader> read_codes(File file, HeightmapInfo info, Range range) {
  return std::make_unique<RawReader<std::uint16_t>>(std::move(file), std::move(info), range);
}

std::unique_ptr<HeightmapReader> read_floats(File file, HeightmapInfo info) {
  return std::make_unique<RawReader<float>>(std::move(file), std::move(info), Range{});
}

}  // namespace esker
