#include "holes.h"

#ifndef ESKER_CORE_ONLY

esker::OpenFiles esker::test::holes_as_array() { return {}; }

#else

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#include <stb_image.h>

#include "core/heightmap.h"

namespace esker::test {
namespace {

// An 8-bit picture's codes.
class Codes final : public HeightmapReader {
 public:
  explicit Codes(const std::string& path) {
    int columns = 0;
    int rows = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(stbi_load(path.c_str(), &columns, &rows, nullptr, 1),
                                                           stbi_image_free);
    if (!pixels) throw std::runtime_error("cannot read " + path);
    samples_ = Raster(columns, rows);
    std::copy_n(pixels.get(), samples_.samples().size(), samples_.samples().begin());
    info_ = {.columns = columns, .rows = rows, .unscaled_codes = Range{0, 255}, .step = 1};
  }

  const HeightmapInfo& info() const override { return info_; }
  void read(View out) const override { copy(samples_.view().crop(out.window), out); }

 private:
  HeightmapInfo info_;
  Raster samples_;
};

}  // namespace

OpenFiles holes_as_array() {
  const std::string path = std::filesystem::path(kFolder) / kHoles;
  return {{path, std::shared_ptr<HeightmapReader>(std::make_shared<Codes>(path))}};
}

}  // namespace esker::test

#endif
