#include "formats/terrain_rgb.h"

#include <spng.h>
#include <zlib.h>

#include <memory>

#include "core/error.h"

namespace esker {
namespace {

// The low byte of a height is noise, in which a search for repeats finds little at many times the cost.
std::string png_of(const std::vector<std::uint8_t>& pixels, Index width, Index height) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> png(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  if (!png) throw std::bad_alloc();
  const auto check = [](int error) {
    if (error != 0) throw SystemError(std::string("cannot encode a PNG: ") + spng_strerror(error));
  };
  spng_ihdr header{std::uint32_t(width), std::uint32_t(height), 8, SPNG_COLOR_TYPE_TRUECOLOR};
  check(spng_set_option(png.get(), SPNG_ENCODE_TO_BUFFER, 1));
  check(spng_set_option(png.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_PAETH));
  check(spng_set_option(png.get(), SPNG_IMG_COMPRESSION_STRATEGY, Z_RLE));
  check(spng_set_ihdr(png.get(), &header));
  check(spng_encode_image(png.get(), pixels.data(), pixels.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));
  std::size_t size = 0;
  int error = 0;
  const std::unique_ptr<void, decltype(&std::free)> file(spng_get_png_buffer(png.get(), &size, &error), std::free);
  check(error);
  return {static_cast<const char*>(file.get()), size};
}

}  // namespace

std::string encode_terrain_rgb(ConstView heights, const RgbEncoding& encoding) {
  std::vector<std::uint8_t> pixels(3 * heights.window.samples());
  std::uint8_t* next = pixels.data();
  for (Index row = 0; row < heights.height(); ++row) {
    for (Index column = 0; column < heights.width(); ++column) {
      const double exact = (heights(column, row) - encoding.lowest) * encoding.codes_a_metre;
      const auto code = std::uint32_t(std::floor(std::clamp(exact, 0.0, RgbEncoding::kHighestCode) + 0.5));
      for (const int shift : {16, 8, 0}) *next++ = std::uint8_t(code >> shift);
    }
  }
  return png_of(pixels, heights.width(), heights.height());
}

}  // namespace esker
