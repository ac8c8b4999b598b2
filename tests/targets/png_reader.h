// PNGs as libpng reads them.
#pragma once

#include <gtest/gtest.h>
#include <png.h>

#include <filesystem>
#include <vector>

#include "core/geometry.h"

namespace esker::test {

template <class Sample>
struct Decoded {
  Index width = 0;
  Index height = 0;
  Index channels = 1;
  std::vector<Sample> samples;

  int operator()(Index x, Index y, Index channel = 0) const { return samples[(y * width + x) * channels + channel]; }
};

// The file must be stored in `format`.
template <class Sample>
Decoded<Sample> read_png(const std::filesystem::path& path, png_uint_32 format) {
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_file(&image, path.c_str()) == 0) throw std::runtime_error(path.string());
  EXPECT_EQ(image.format, format) << path;
  image.format = format;
  Decoded<Sample> decoded{image.width, image.height, PNG_IMAGE_PIXEL_CHANNELS(format),
                          std::vector<Sample>(PNG_IMAGE_SIZE(image) / sizeof(Sample))};
  EXPECT_TRUE(png_image_finish_read(&image, nullptr, decoded.samples.data(), 0, nullptr)) << image.message;
  return decoded;
}

}  // namespace esker::test
