#include "targets/consumers/drape.h"

#include "formats/png.h"
#include "formats/png_encoder.h"
#include "render/paint.h"
#include "targets/consumers/weights.h"

namespace esker {
namespace {

constexpr Rgb kBareGround{128, 128, 128};

void write_drape(const std::filesystem::path& path, const std::vector<Material>& materials, const Grid& grid,
                 const Window& window, Vec2 cover, const Progress& progress) {
  const Window pixels{0, 0, window.width - 1, window.height - 1};
  const auto column_of = [&](Index x) { return std::min(Index((double(x) + 0.5) * cover.x), pixels.width - 1); };
  const auto row_of = [&](Index y) { return std::min(Index((double(y) + 0.5) * cover.y), pixels.height - 1); };
  OutputFile file(path);
  PngEncoder encoder(file, pixels.width, pixels.height, PngEncoder::Pixels::kRgb8);
  for (const Window& band : bands_of(pixels)) {
    const Index top = row_of(band.row);
    const Window samples{window.column, window.row + top, window.width, row_of(band.end_row() - 1) - top + 2};
    const Image corners = paint_materials(materials, grid, samples, progress);
    encoder.write(band.height, [&](Index y, std::uint8_t* bytes) {
      const Index r = row_of(band.row + y) - top;
      for (Index x = 0; x < pixels.width; ++x) {
        const Index c = column_of(x);
        for (const auto channel : {&Rgb::red, &Rgb::green, &Rgb::blue}) {
          const int sum = corners(c, r).*channel + corners(c + 1, r).*channel + corners(c, r + 1).*channel +
                          corners(c + 1, r + 1).*channel;
          *bytes++ = std::uint8_t((sum + 2) / 4);
        }
      }
    });
  }
  file.commit();
}

}  // namespace

void make_drape(ExportContext& context, const std::string& file, const Grid& grid, const Tile& tile, Vec2 cover) {
  const std::vector<Material>& materials = context.terrain.materials();
  Hash key = mix_number(mix_number(weights_key(materials, grid, tile.window), cover.x), cover.y);
  for (const Material& material : materials) {
    key = mix(key, material.color.red, material.color.green, material.color.blue);
  }
  context.make({file}, key, [&] {
    if (materials.empty()) return write_png(context.path(file), Image(4, 4, kBareGround));
    write_drape(context.path(file), materials, grid, tile.window, cover, context.progress_in(tile));
  });
}

}  // namespace esker
