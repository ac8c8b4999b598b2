#include <fmt/core.h>

#include "commands.h"
#include "formats/png.h"
#include "picture.h"
#include "render/map.h"
#include "report.h"

namespace esker::cli {
namespace {

Image draw(const Terrain& terrain, const Options& options, const Progress& progress) {
  if (is_perspective(options)) {
    return render_perspective(terrain, perspective_options(options, PerspectiveOptions().width), progress);
  }
  MapOptions map{std::filesystem::path(options.input).stem(), options.field, options.window, options.range};
  map.bounds = options.bounds;
  if (options.size) map.size = options.size->columns;
  return render_map(terrain, map, progress);
}

}  // namespace

void run_render(const Options& options, Console& console) {
  check_picture_options(options);
  const Image image = draw(load_terrain(options, console), options, console.progress());
  console.progress().check();
  write_png(options.output, image);

  if (options.json) {
    return print_json({{"output", options.output.string()}, {"width", image.width}, {"height", image.height}}, console);
  }
  console.say(fmt::format("wrote {}: {} x {} picture, {}", options.output.string(), image.width, image.height,
                          effort_text(console)));
}

}  // namespace esker::cli
