#include "formats/png.h"

#include <fmt/format.h>
#include <spng.h>

#include <array>
#include <cstring>

#include "formats/codes.h"
#include "formats/png_encoder.h"
#include "formats/raw.h"
#include "formats/sidecar.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

// Decodes stored values, row by row: no gamma, no alpha, and no scaling to another depth.
class PngDecoder {
 public:
  explicit PngDecoder(const fs::path& path) : file_(File::open(path)), size_(file_.size()) {
    if (!context_) throw std::bad_alloc();
    constexpr std::size_t kMaxMetadataBytes = 64 << 20;
    check(spng_set_chunk_limits(context_.get(), kMaxMetadataBytes, kMaxMetadataBytes));
    check(spng_set_png_stream(context_.get(), supply, this));
    check(spng_get_ihdr(context_.get(), &header_));
    if (std::max(columns(), rows()) > kMaxFileSide) {
      throw unreadable(path, fmt::format("it claims {}, and the limit is {} a side", shape(), kMaxFileSide));
    }
    constexpr Index kBestDeflateRatio = 1032;
    if (columns() * rows() * header_.bit_depth / 8 > size_ * kBestDeflateRatio) {
      throw unreadable(path, fmt::format("it is cut off or corrupt: {} bytes cannot hold {}", size_, shape()));
    }
    if (indexed()) check(spng_get_plte(context_.get(), &palette_));
  }

  Index columns() const { return header_.width; }
  Index rows() const { return header_.height; }
  int bits() const { return indexed() ? 8 : header_.bit_depth; }
  std::string shape() const { return fmt::format("{} x {} samples of {} bits", columns(), rows(), bits()); }
  bool met_colour() const { return met_colour_; }

  // Writes every sample to `codes`, laid out as .r16.
  void decode(const File& codes) {
    // Adam7: the first column of each pass, and its step.
    constexpr std::array<Index, 7> kFirst = {0, 4, 0, 2, 0, 1, 0};
    constexpr std::array<Index, 7> kStep = {8, 8, 4, 4, 2, 2, 1};
    constexpr Index kMaxPixelBytes = 8;
    std::vector<std::uint8_t> line(columns() * kMaxPixelBytes);
    std::vector<std::uint16_t> row(columns());
    const auto row_bytes = std::as_writable_bytes(std::span(row));
    check(spng_decode_image(context_.get(), nullptr, 0, SPNG_FMT_RAW, SPNG_DECODE_PROGRESSIVE));
    for (int status = 0; status != SPNG_EOI;) {
      spng_row_info place{};
      check(spng_get_row_info(context_.get(), &place));
      status = spng_decode_scanline(context_.get(), line.data(), line.size());
      if (status != SPNG_EOI) check(status);
      const int pass = header_.interlace_method == SPNG_INTERLACE_NONE ? 6 : place.pass;
      const Index offset = place.row_num * Index(row_bytes.size());
      // The first pass to touch a row is the one that starts at its first column.
      if (kFirst[pass] != 0) codes.read(offset, row_bytes);
      for (Index i = 0, c = kFirst[pass]; c < columns(); ++i, c += kStep[pass]) row[c] = grey(line.data(), i);
      codes.write(offset, row_bytes);
    }
    check(spng_decode_chunks(context_.get()));
  }

 private:
  static int supply(spng_ctx* /*context*/, void* self, void* out, std::size_t count) {
    auto& decoder = *static_cast<PngDecoder*>(self);
    if (decoder.offset_ + Index(count) > decoder.size_) return SPNG_IO_EOF;
    try {
      decoder.file_.read(decoder.offset_, {static_cast<std::byte*>(out), count});
    } catch (const Error&) {
      return SPNG_IO_ERROR;
    }
    decoder.offset_ += Index(count);
    return 0;
  }

  void check(int status) const {
    if (status == 0) return;
    if (status == SPNG_IO_EOF) throw unreadable(file_.name(), "it is cut off");
    if (status == SPNG_ESIGNATURE) throw unreadable(file_.name(), "it is not a PNG");
    throw unreadable(file_.name(), fmt::format("it is corrupt ({})", spng_strerror(status)));
  }

  bool indexed() const { return header_.color_type == SPNG_COLOR_TYPE_INDEXED; }

  // The value at `index` of a scanline, counting every channel.
  unsigned stored(const std::uint8_t* line, Index index) const {
    const int depth = header_.bit_depth;
    if (depth == 16) return line[2 * index] << 8 | line[2 * index + 1];
    return line[index * depth / 8] >> (8 - depth - index * depth % 8) & ((1U << depth) - 1);
  }

  // By ITU-R BT.601, which leaves a grey as it is.
  unsigned luma(unsigned red, unsigned green, unsigned blue) {
    met_colour_ |= red != green || green != blue;
    return (299 * red + 587 * green + 114 * blue + 500) / 1000;
  }

  unsigned grey(const std::uint8_t* line, Index pixel) {
    switch (header_.color_type) {
      case SPNG_COLOR_TYPE_GRAYSCALE: return stored(line, pixel);
      case SPNG_COLOR_TYPE_GRAYSCALE_ALPHA: return stored(line, 2 * pixel);
      case SPNG_COLOR_TYPE_INDEXED: {
        const unsigned index = stored(line, pixel);
        if (index >= palette_.n_entries) check(SPNG_EPLTE_IDX);
        return luma(palette_.entries[index].red, palette_.entries[index].green, palette_.entries[index].blue);
      }
      default: {
        const Index red = pixel * (header_.color_type == SPNG_COLOR_TYPE_TRUECOLOR ? 3 : 4);
        return luma(stored(line, red), stored(line, red + 1), stored(line, red + 2));
      }
    }
  }

  File file_;
  Index size_;
  Index offset_ = 0;
  std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context_{spng_ctx_new(0), spng_ctx_free};
  spng_ihdr header_{};
  spng_plte palette_{};
  bool met_colour_ = false;
};

class PngWriter final : public HeightmapWriter {
 public:
  PngWriter(const fs::path& path, const HeightmapLayout& layout)
      : output_(path, layout, true),
        encoder_(output_.file(), layout.columns, layout.rows, PngEncoder::Pixels::kGrey16),
        range_(layout.range) {}

  void write(ConstView rows) override {
    encoder_.write(rows.height(), [&](Index r, std::uint8_t* bytes) {
      quantise(rows.row(r), rows.width(), range_, std::endian::big, bytes, output_.file().path());
    });
  }
  void commit() override { output_.commit(); }

 private:
  OutputWithSidecar output_;
  PngEncoder encoder_;
  Range range_;
};

}  // namespace

std::unique_ptr<HeightmapReader> open_png(const fs::path& path) {
  PngDecoder decoder(path);
  HeightmapInfo info{decoder.columns(), decoder.rows()};
  Range range{0, kTopCode};
  if (const auto sidecar = read_sidecar(path, true)) {
    if (sidecar->info.columns != info.columns || sidecar->info.rows != info.rows || decoder.bits() != 16) {
      throw disagreement(path, *sidecar, decoder.shape());
    }
    info = sidecar->info;
    range = sidecar->range;
  } else {
    info.unscaled_codes = Range{0, double((1 << decoder.bits()) - 1)};
  }
  File codes = File::temporary();
  decoder.decode(codes);
  if (decoder.met_colour()) {
    info.warnings.push_back(path.string() + " is in colour and may be no heightmap: its brightness is read as height");
  }
  return read_codes(std::move(codes), std::move(info), range);
}

std::unique_ptr<HeightmapWriter> create_png(const fs::path& path, const HeightmapLayout& layout) {
  return std::make_unique<PngWriter>(path, layout);
}

std::string encode_png(const Image& image) {
  static_assert(sizeof(Rgb) == 3);
  if (image.pixels.empty()) throw std::invalid_argument("a PNG needs at least one pixel");
  std::string png;
  const auto keep = [&](std::span<const std::byte> bytes) {
    png.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  };
  PngEncoder encoder(keep, image.width, image.height, PngEncoder::Pixels::kRgb8);
  encoder.write(image.height, [&](Index r, std::uint8_t* bytes) {
    std::memcpy(bytes, &image.pixels[r * image.width], image.width * sizeof(Rgb));
  });
  return png;
}

void write_png(const fs::path& path, const Image& image) {
  const std::string png = encode_png(image);
  OutputFile file(path);
  file.append(std::as_bytes(std::span(png)));
  file.commit();
}

}  // namespace esker
