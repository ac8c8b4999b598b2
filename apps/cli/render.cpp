#include <fmt/core.h>

#include "commands.h"
#include "core/text.h"
#include "formats/output_file.h"
#include "formats/png.h"
#include "render/map.h"
#include "report.h"

namespace esker::cli {
namespace {

Image map_of(const Options& options, Console& console) {
  if (options.camera || options.sun) {
    throw InputError(fmt::format("{} has no effect on a map", options.camera ? "--camera" : "--sun"),
                     "add --view perspective");
  }
  if (options.size && options.size->rows != 0) {
    throw InputError("a map has the shape of its land, so --size cannot be a width and a height",
                     "give one number: the pixels along the longer side");
  }
  MapOptions map{std::filesystem::path(options.input).stem(), options.field, options.window, options.range};
  if (options.size) map.size = options.size->columns;
  return render_map(load_terrain(options, console), map, console.progress());
}

Image perspective_of(const Options& options, Console& console) {
  PerspectiveOptions view{.field = options.field,
                          .window = options.window,
                          .range = options.range,
                          .camera = options.camera,
                          .sun = options.sun};
  if (options.size) {
    view.width = options.size->columns;
    const Index wide_screen = std::min(view.width, PerspectiveOptions::kLargest) * 9 / 16;
    view.height = options.size->rows != 0 ? options.size->rows : std::max(wide_screen, PerspectiveOptions::kSmallest);
  }
  return render_perspective(load_terrain(options, console), view, console.progress());
}

}  // namespace

void run_render(const Options& options, Console& console) {
  if (lowercase(options.output.extension().string()) != ".png") {
    throw InputError(fmt::format("a picture is a PNG, so it cannot be {}", options.output.string()), "end it in .png");
  }
  std::error_code missing;
  if (equivalent(options.output, options.input, missing)) {
    throw InputError(fmt::format("the picture would replace the heightmap {}", options.input), "give it another name");
  }
  { const OutputFile writable(options.output); }  // Fails now, rather than after the work.

  const Image image = options.view == Options::View::map ? map_of(options, console) : perspective_of(options, console);
  console.progress().check();
  write_png(options.output, image);

  if (options.json) {
    return print_json({{"output", options.output.string()}, {"width", image.width}, {"height", image.height}}, console);
  }
  console.say(fmt::format("wrote {}: {} x {} picture, {}", options.output.string(), image.width, image.height,
                          effort_text(console)));
}

}  // namespace esker::cli
