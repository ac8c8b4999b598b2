// libtiff takes over 4 times as long for these tiles, and Debian's build of it would link in JBIG-KIT, which is GPL.
#include "formats/tiff_tiles.h"

#include <isa-l/igzip_lib.h>

#include <array>
#include <bit>
#include <cstring>

#include "core/in_order.h"
#include "core/scratch.h"
#include "formats/deflate.h"

namespace esker {
namespace {

static_assert(std::endian::native == std::endian::little);

using Byte = std::uint8_t;

constexpr Index kRowBytes = kTiffTileSide * sizeof(float);
constexpr Index kTileBytes = kTiffTileSide * kRowBytes;

// Where a tag's whole numbers lie in the file, one a tile.
struct TileList {
  Index offset = 0;
  Index bytes = 0;  // Of each.
  std::vector<Byte> values;

  void append(Index value) {
    if (Index(std::bit_width(std::uint64_t(value))) > 8 * bytes) throw std::logic_error("a TIFF's tag is too narrow");
    for (Index i = 0; i < bytes; ++i) values.push_back(Byte(value >> (8 * i)));
  }
};

// TIFF 6.0, section 2. BigTIFF has the same structure with wider counts and offsets.
TileList find_list(const File& file, Index tag, Index tiles) {
  const auto number = [&](Index offset, Index bytes) {
    Index value = 0;
    file.read(offset, std::as_writable_bytes(std::span(&value, 1)).first(bytes));
    return value;
  };
  constexpr Index kBigTiff = 43, kShort = 3, kLong = 4;
  const bool big = number(2, 2) == kBigTiff;
  const Index word = big ? 8 : 4;
  const Index directory = number(word, word);
  const Index count_bytes = big ? 8 : 2;
  for (Index i = 0, entries = number(directory, count_bytes); i < entries; ++i) {
    const Index entry = directory + count_bytes + i * (4 + 2 * word);
    if (number(entry, 2) != tag || number(entry + 4, word) != tiles) continue;
    const Index type = number(entry + 2, 2);
    const Index bytes = type == kShort ? 2 : type == kLong ? 4 : 8;
    const Index value = entry + 4 + word;
    return {tiles * bytes <= word ? value : number(value, word), bytes};
  }
  throw std::logic_error("a TIFF has no list of its tiles");
}

// Adobe's TIFF Technical Note 3: a row's highest bytes come first, then its next, and each is less the one before it.
void predict_row(const float* heights, Index count, Byte* out) {
  std::array<std::uint32_t, kTiffTileSide> words{};
  std::memcpy(words.data(), heights, count * sizeof(float));
  std::array<Byte, 1 + kRowBytes> planes;
  planes[0] = 0;
  for (Index plane = 0; plane < 4; ++plane) {
    for (Index i = 0; i < kTiffTileSide; ++i)
      planes[1 + plane * kTiffTileSide + i] = Byte(words[i] >> (24 - 8 * plane));
  }
  for (Index i = 0; i < kRowBytes; ++i) out[i] = Byte(planes[i + 1] - planes[i]);
}

struct Tile {
  std::vector<Byte> residuals = std::vector<Byte>(kTileBytes);
  std::unique_ptr<Byte[]> stream = std::make_unique_for_overwrite<Byte[]>(deflate_room(kTileBytes) + 8);
  std::vector<Byte> workspace;
  Index size = 0;

  // A zlib stream (RFC 1950). Samples past the edges of `heights` are zero.
  void compress(ConstView heights) {
    // The highest bytes repeat on any ground, and are already cheap.
    constexpr double kWorthSearching = 0.3;
    for (Index r = 0; r < heights.height(); ++r)
      predict_row(heights.row(r), heights.width(), &residuals[r * kRowBytes]);
    std::fill(residuals.begin() + heights.height() * kRowBytes, residuals.end(), 0);
    std::ranges::copy(kZlibHeader, stream.get());
    size = std::ssize(kZlibHeader);
    size += deflate_residuals(residuals, kWorthSearching, &stream[size], workspace);
    const auto ending = zlib_ending(isal_adler32(1, residuals.data(), residuals.size()));
    std::ranges::copy(ending, &stream[size]);
    size += std::ssize(ending);
  }
};

// Tiles go to the file in order, so the bytes depend on the heights alone.
class TileWriter final : public HeightmapWriter {
 public:
  TileWriter(OutputFile& file, Index columns, Index rows) : file_(file), columns_(columns), rows_(rows) {
    constexpr Index kTileOffsets = 324, kTileByteCounts = 325;
    const File draft = File::open(file.draft_path());
    offsets_ = find_list(draft, kTileOffsets, across() * ceil_div(rows, kTiffTileSide));
    sizes_ = find_list(draft, kTileByteCounts, across() * ceil_div(rows, kTiffTileSide));
    end_ = draft.size();
  }

  void write(ConstView rows) override {
    rows.window = {0, received_, rows.width(), rows.height()};
    while (received_ < rows.window.end_row()) {
      const Index top = received_ / kTiffTileSide * kTiffTileSide;
      const Window strip{0, top, columns_, std::min(kTiffTileSide, rows_ - top)};
      const Window part = overlap(strip, rows.window);
      received_ = part.end_row();
      if (part == strip) {
        write_strip(rows.crop(strip));
        continue;
      }
      if (part.row == top) held_ = Scratch(strip);
      copy(rows.crop(part), held_.view().crop(part));
      if (received_ == strip.end_row()) write_strip(held_.view());
    }
  }

  void commit() override {
    for (const TileList* list : {&offsets_, &sizes_}) file_.write(list->offset, std::as_bytes(std::span(list->values)));
  }

 private:
  Index across() const { return ceil_div(columns_, kTiffTileSide); }

  void write_strip(ConstView strip) {
    const auto compress = [&](Index i, Tile& tile) {
      tile.compress(
          strip.crop(overlap(strip.window, {i * kTiffTileSide, strip.window.row, kTiffTileSide, kTiffTileSide})));
    };
    parallel_in_order(across(), tiles_, compress, [&](Index, const Tile& tile) {
      file_.write(end_, std::as_bytes(std::span(tile.stream.get(), tile.size)));
      offsets_.append(end_);
      sizes_.append(tile.size);
      end_ += tile.size;
    });
  }

  OutputFile& file_;
  Index columns_;
  Index rows_;
  TileList offsets_;
  TileList sizes_;
  Index end_ = 0;
  Index received_ = 0;
  Scratch held_;  // A row of tiles that came in parts.
  std::vector<Tile> tiles_;
};

}  // namespace

std::unique_ptr<HeightmapWriter> fill_tiff(OutputFile& file, Index columns, Index rows) {
  return std::make_unique<TileWriter>(file, columns, rows);
}

}  // namespace esker
