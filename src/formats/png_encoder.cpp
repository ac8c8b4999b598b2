#include "formats/png_encoder.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <bit>
#include <numeric>

#include "core/in_order.h"
#include "formats/deflate.h"

namespace esker {
namespace {

using Byte = std::uint8_t;

constexpr Index kBandBytes = 1 << 18;
constexpr Index kChunkHead = 8;  // Length and type.
constexpr Index kChunkTail = 4;  // CRC.
constexpr Index kRgbBytes = 3;

// The PNG specification's filter types.
enum Filter : Byte { kSub = 1, kUp = 2, kAverage = 3, kPaeth = 4 };

struct PixelLayout {
  Index bytes;
  Byte bit_depth;
  Byte colour_type;
};

PixelLayout layout_of(PngEncoder::Pixels pixels) {
  switch (pixels) {
    case PngEncoder::Pixels::kGrey16: return {2, 16, 0};
    case PngEncoder::Pixels::kGrey8: return {1, 8, 0};
    case PngEncoder::Pixels::kRgb8: return {kRgbBytes, 8, 2};
    default: return {4, 8, 6};
  }
}

void put_big_endian(std::uint32_t value, Byte* out) {
  for (int i = 0; i < 4; ++i) out[i] = Byte(value >> (24 - 8 * i));
}

// Completes a chunk whose `size` bytes of data are in place.
std::span<const Byte> frame(const char* type, Index size, Byte* chunk) {
  put_big_endian(std::uint32_t(size), chunk);
  std::copy_n(type, 4, chunk + 4);
  put_big_endian(crc32_gzip_refl(0, chunk + 4, size + 4), chunk + kChunkHead + size);
  return {chunk, std::size_t(kChunkHead + size + kChunkTail)};
}

// On terrain, Up compresses within a few percent of the best filter, and costs almost nothing.
void filter_heights(const Byte* row, const Byte* above, Index count, Byte* out) {
  out[0] = kUp;
  for (Index i = 0; i < count; ++i) out[i + 1] = Byte(row[i] - above[i]);
}

int predict(Filter filter, int left, int up, int corner) {
  if (filter != kPaeth) return filter == kSub ? left : filter == kUp ? up : (left + up) / 2;
  const int to_left = std::abs(up - corner);
  const int to_up = std::abs(left - corner);
  const int to_corner = std::abs(left + up - 2 * corner);
  return to_left <= std::min(to_up, to_corner) ? left : to_up <= to_corner ? up : corner;
}

// Takes the filter with the least sum of absolute differences, as the specification advises.
void filter_picture(const Byte* row, const Byte* above, Index count, Byte* out) {
  std::vector<std::int8_t> trial(count);
  Index least = std::numeric_limits<Index>::max();
  for (const Filter filter : {kSub, kUp, kAverage, kPaeth}) {
    for (Index i = 0; i < kRgbBytes; ++i) trial[i] = std::int8_t(row[i] - predict(filter, 0, above[i], 0));
    for (Index i = kRgbBytes; i < count; ++i) {
      trial[i] = std::int8_t(row[i] - predict(filter, row[i - kRgbBytes], above[i], above[i - kRgbBytes]));
    }
    const Index sum = std::accumulate(trial.begin(), trial.end(), Index(0),
                                      [](Index total, std::int8_t value) { return total + std::abs(value); });
    if (sum >= least) continue;
    least = sum;
    out[0] = filter;
    std::ranges::copy(trial, out + 1);
  }
}

// Returns the size of the compressed bytes.
Index deflate_small(std::span<Byte> in, std::span<Byte> out) {
  constexpr int kLevel = 7;
  z_stream stream{};
  if (deflateInit2(&stream, kLevel, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_FILTERED) != Z_OK) throw std::bad_alloc();
  stream.next_in = in.data();
  stream.avail_in = in.size();
  stream.next_out = out.data();
  stream.avail_out = out.size();
  const bool done = deflate(&stream, Z_FULL_FLUSH) == Z_OK && stream.avail_out > 0;
  deflateEnd(&stream);
  if (!done) throw SystemError("zlib failed to compress a PNG");
  return Index(stream.total_out);
}

}  // namespace

PngEncoder::PngEncoder(OutputFile& file, Index width, Index height, Pixels pixels)
    : PngEncoder([&file](std::span<const std::byte> bytes) { file.append(bytes); }, width, height, pixels) {}

PngEncoder::PngEncoder(Sink sink, Index width, Index height, Pixels pixels)
    : sink_(std::move(sink)),
      pixels_(pixels),
      height_(height),
      row_bytes_(width * layout_of(pixels).bytes),
      // A power of two, so that the usual batches of rows leave none over.
      band_rows_(Index(std::bit_floor(std::uint64_t(kBandBytes / row_bytes_ + 1)))),
      held_(row_bytes_) {
  const Bytes signature = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
  sink_(std::as_bytes(std::span(signature)));
  Bytes header(13);
  put_big_endian(std::uint32_t(width), &header[0]);
  put_big_endian(std::uint32_t(height), &header[4]);
  header[8] = layout_of(pixels).bit_depth;
  header[9] = layout_of(pixels).colour_type;
  append_chunk("IHDR", header);
  append_chunk("IDAT", kZlibHeader);
}

void PngEncoder::write(Index count, const PackRow& pack) {
  if (count == 0) return;
  const Index first_held = encoded_ - 1;
  const Index first_new = received_;
  const PackRow pack_any = [&](Index row, Byte* bytes) {
    if (row >= first_new) return pack(row - first_new, bytes);
    std::copy_n(&held_[(row - first_held) * row_bytes_], row_bytes_, bytes);
  };
  received_ += count;
  const Index ready = received_ == height_ ? height_ : received_ / band_rows_ * band_rows_;

  const auto start = [&](Index band) { return std::min(encoded_ + band * band_rows_, ready); };
  parallel_in_order(
      ceil_div(ready - encoded_, band_rows_), bands_,
      [&](Index i, Band& band) { encode(start(i), start(i + 1), pack_any, band); },
      [&](Index, const Band& band) {
        sink_(std::as_bytes(band.framed));
        adler_ = adler32_combine(adler_, band.adler, z_off_t(band.filtered.size()));
      });
  encoded_ = ready;

  // Rows that were held before are still in place unless a band took them all.
  const Index first_missing = encoded_ - 1 == first_held ? first_new : encoded_ - 1;
  held_.resize((received_ - encoded_ + 1) * row_bytes_);
  for (Index row = first_missing; row < received_; ++row)
    pack(row - first_new, &held_[(row - encoded_ + 1) * row_bytes_]);

  if (encoded_ < height_) return;
  append_chunk("IDAT", zlib_ending(adler_));
  append_chunk("IEND", {});
}

void PngEncoder::encode(Index first, Index end, const PackRow& pack, Band& band) const {
  const bool fast = pixels_ != Pixels::kRgb8;
  Bytes above(row_bytes_);
  Bytes row(row_bytes_);
  band.filtered.resize((end - first) * (row_bytes_ + 1));
  pack(first - 1, above.data());
  for (Index r = first; r < end; ++r) {
    pack(r, row.data());
    Byte* out = &band.filtered[(r - first) * (row_bytes_ + 1)];
    (fast ? filter_heights : filter_picture)(row.data(), above.data(), row_bytes_, out);
    std::swap(row, above);
  }
  band.adler = isal_adler32(1, band.filtered.data(), band.filtered.size());

  // Short of this share, a Huffman code alone is within about a seventh of libpng's size.
  constexpr double kWorthSearching = 1.0 / 128;
  const Index room = deflate_room(std::min(band_rows_, height_) * (row_bytes_ + 1));
  if (!band.chunk) band.chunk = std::make_unique_for_overwrite<Byte[]>(kChunkHead + room + kChunkTail);
  const std::span<Byte> data(&band.chunk[kChunkHead], room);
  const Index size = fast ? deflate_residuals(band.filtered, kWorthSearching, data.data(), band.workspace)
                          : deflate_small(band.filtered, data);
  band.framed = frame("IDAT", size, band.chunk.get());
}

void PngEncoder::append_chunk(const char* type, std::span<const Byte> data) {
  Bytes chunk(kChunkHead + data.size() + kChunkTail);
  std::ranges::copy(data, chunk.begin() + kChunkHead);
  sink_(std::as_bytes(frame(type, Index(data.size()), chunk.data())));
}

}  // namespace esker
