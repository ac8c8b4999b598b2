// Streams a PNG, compressing bands of rows in parallel.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "platform/output_file.h"

namespace esker {

// Each band is a run of deflate blocks that ends in a full flush, in an IDAT chunk of its own. The image's width alone
// fixes the bands, so the bytes depend neither on threads nor on how rows are handed over.
class PngEncoder {
 public:
  enum class Pixels {
    kGrey16,  // Heights, big-endian: compressed for speed.
    kGrey8,   // Weights, likewise.
    kRgb8,    // Pictures: compressed for size.
    kRgba8,   // Four weights: compressed for speed.
  };
  // Fills in the bytes of one row, counted from the first of this `write`. Called from many threads.
  using PackRow = std::function<void(Index row, std::uint8_t* bytes)>;

  // Takes the file's bytes in order, one call at a time, from any thread.
  using Sink = std::function<void(std::span<const std::byte>)>;

  PngEncoder(Sink sink, Index width, Index height, Pixels pixels);
  PngEncoder(OutputFile& file, Index width, Index height, Pixels pixels);

  // The next `count` rows. The file is complete after the image's last.
  void write(Index count, const PackRow& pack);

 private:
  using Bytes = std::vector<std::uint8_t>;
  struct Band {
    Bytes filtered;
    Bytes workspace;
    std::unique_ptr<std::uint8_t[]> chunk;
    std::span<const std::uint8_t> framed;  // The part of `chunk` in use.
    std::uint32_t adler = 0;
  };

  // `pack` counts from the image's first row here, and knows row -1.
  void encode(Index first, Index end, const PackRow& pack, Band& band) const;
  void append_chunk(const char* type, std::span<const std::uint8_t> data);

  Sink sink_;
  Pixels pixels_;
  Index height_;
  Index row_bytes_;
  Index band_rows_;
  Index received_ = 0;
  Index encoded_ = 0;
  Bytes held_;  // The last row encoded, then those that do not yet fill a band.
  std::vector<Band> bands_;
  std::uint32_t adler_ = 1;
};

}  // namespace esker
