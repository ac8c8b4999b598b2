#include <fmt/core.h>

#include "commands.h"
#include "core/text.h"
#include "formats/output_file.h"
#include "formats/png.h"
#include "render/map.h"
#include "report.h"

namespace esker::cli {

void run_render(const Options& options, Console& console) {
  if (lowercase(options.output.extension().string()) != ".png") {
    throw InputError(fmt::format("a picture is a PNG, so it cannot be {}", options.output.string()), "end it in .png");
  }
  std::error_code missing;
  if (equivalent(options.output, options.input, missing)) {
    throw InputError(fmt::format("the picture would replace the heightmap {}", options.input), "give it another name");
  }
  { const OutputFile writable(options.output); }  // Fails now, rather than after the work.

  MapOptions map{std::filesystem::path(options.input).stem(), options.field, options.window, options.range};
  if (options.size) map.size = options.size->columns;
  const Image image = render_map(load_terrain(options, console), map, console.progress());
  console.progress().check();
  write_png(options.output, image);

  if (options.json) {
    return print_json({{"output", options.output.string()}, {"width", image.width}, {"height", image.height}}, console);
  }
  console.say(fmt::format("wrote {}: {} x {} picture, {}", options.output.string(), image.width, image.height,
                          effort_text(console)));
}

}  // namespace esker::cli
