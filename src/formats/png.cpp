#include "formats/png.h"

#include <fmt/format.h>
#include <spng.h>

#include <array>
#include <cstring>

#include "formats/codes.h"
#include "formats/colour_check.h"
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
    has_clear_ = spng_get_trns(context_.get(), &clear_) == 0;
  }

  Index columns() const { return header_.width; }
  Index rows() const { return header_.height; }
  int bits() const { return indexed() ? 8 : header_.bit_depth; }
  std::string shape() const { return fmt::format("{} x {} samples of {} bits", columns(), rows(), bits()); }
  const ColourCheck& colours() const { return colours_; }

  // Writes every sample to `codes`, laid out as .r16.
  void decode_greys(const File& codes) {
    decode<std::uint16_t>(codes, [&](const std::uint8_t* line, Index pixel) { return grey(line, pixel); });
  }

  bool may_hold_encoding() const { return !is_grey() && bits() == 8; }

  // Likewise, as .r32.
  void decode_colours(const File& heights, const RgbEncoding& encoding) {
    decode<float>(heights, [&](const std::uint8_t* line, Index pixel) {
      const auto [red, green, blue, opaque] = colour(line, pixel);
      return opaque ? height_of_colour(red, green, blue, encoding) : kVoid;
    });
  }

 private:
  struct Colour {
    unsigned red, green, blue;
    bool opaque;
  };

  template <class Sample, class Convert>
  void decode(const File& codes, Convert convert) {
    // Adam7: the first column of each pass, and its step.
    constexpr std::array<Index, 7> kFirst = {0, 4, 0, 2, 0, 1, 0};
    constexpr std::array<Index, 7> kStep = {8, 8, 4, 4, 2, 2, 1};
    constexpr Index kMaxPixelBytes = 8;
    std::vector<std::uint8_t> line(columns() * kMaxPixelBytes);
    std::vector<Sample> row(columns());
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
      for (Index i = 0, c = kFirst[pass]; c < columns(); ++i, c += kStep[pass]) row[c] = convert(line.data(), i);
      codes.write(offset, row_bytes);
    }
    check(spng_decode_chunks(context_.get()));
  }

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

  bool is_grey() const {
    return header_.color_type == SPNG_COLOR_TYPE_GRAYSCALE || header_.color_type == SPNG_COLOR_TYPE_GRAYSCALE_ALPHA;
  }

  Colour colour(const std::uint8_t* line, Index pixel) const {
    if (indexed()) {
      const unsigned index = stored(line, pixel);
      if (index >= palette_.n_entries) check(SPNG_EPLTE_IDX);
      const spng_plte_entry& entry = palette_.entries[index];
      return {entry.red, entry.green, entry.blue, index >= clear_.n_type3_entries || clear_.type3_alpha[index] != 0};
    }
    const bool alpha = header_.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
    const Index first = pixel * (alpha ? 4 : 3);
    Colour found{stored(line, first), stored(line, first + 1), stored(line, first + 2), true};
    found.opaque =
        alpha ? stored(line, first + 3) != 0
              : !has_clear_ || found.red != clear_.red || found.green != clear_.green || found.blue != clear_.blue;
    return found;
  }

  unsigned grey(const std::uint8_t* line, Index pixel) {
    if (is_grey()) return stored(line, header_.color_type == SPNG_COLOR_TYPE_GRAYSCALE ? pixel : 2 * pixel);
    const Colour found = colour(line, pixel);
    colours_.include(found.red, found.green, found.blue);
    return brightness(found.red, found.green, found.blue);
  }

  File file_;
  Index size_;
  Index offset_ = 0;
  std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context_{spng_ctx_new(0), spng_ctx_free};
  spng_ihdr header_{};
  spng_plte palette_{};
  spng_trns clear_{};
  bool has_clear_ = false;
  ColourCheck colours_;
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

std::unique_ptr<HeightmapReader> read_colours(const fs::path& path, PngDecoder& decoder, const RgbEncoding& encoding) {
  HeightmapInfo info{decoder.columns(), decoder.rows()};
  if (!decoder.may_hold_encoding()) throw not_in_colour(path);
  if (const auto sidecar = read_sidecar(path, std::nullopt)) {
    if (!sidecar->range.empty()) {
      throw unreadable(path, R"(its "encoding" and its sidecar's "range" both say what its heights are)",
                       "remove \"range\" from " + sidecar->path.string());
    }
    if (sidecar->info.columns != info.columns || sidecar->info.rows != info.rows) {
      throw disagreement(path, *sidecar, decoder.shape());
    }
    info = sidecar->info;
  }
  info.scaled = true;
  info.step = 1 / encoding.codes_a_metre;
  File heights = File::temporary();
  decoder.decode_colours(heights, encoding);
  return vet(
      {.reader = read_floats(std::move(heights), std::move(info)), .may_mark_voids = false, .from_colours = true},
      path);
}

}  // namespace

std::unique_ptr<HeightmapReader> open_png(const fs::path& path, const std::optional<RgbEncoding>& colours) {
  PngDecoder decoder(path);
  if (colours) return read_colours(path, decoder, *colours);
  HeightmapInfo info{decoder.columns(), decoder.rows()};
  Range range{0, kTopCode};
  if (const auto sidecar = read_sidecar(path, decoder.may_hold_encoding() ? std::nullopt : std::optional(true))) {
    if (sidecar->range.empty()) {
      throw about_key("encoding",
                      unreadable(path, "it is in colour, and neither it nor its sidecar says how colours hold heights",
                                 R"(import it with encoding = "terrain-rgb" or "terrarium")"));
    }
    if (sidecar->info.columns != info.columns || sidecar->info.rows != info.rows || decoder.bits() != 16) {
      throw disagreement(path, *sidecar, decoder.shape());
    }
    info = sidecar->info;
    range = sidecar->range;
  } else {
    info.unscaled_codes = Range{0, double((1 << decoder.bits()) - 1)};
  }
  File codes = File::temporary();
  decoder.decode_greys(codes);
  if (auto open = decoder.colours().ambiguity(path, (1 << decoder.bits()) - 1)) info.ambiguities.push_back(*open);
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
