#include "commands/picture.h"

#include <fmt/format.h>

#include "commands/report.h"
#include "core/text.h"
#include "formats/png.h"
#include "formats/sidecar.h"
#include "import/inputs.h"
#include "platform/output_file.h"
#include "render/pictures/map.h"
#include "render/pictures/perspective.h"

namespace esker::commands {
namespace {

void check_view(const Request& options) {
  if (is_perspective(options)) {
    if (options.bounds) throw InputError("a perspective has no --bounds", "place it with --camera, or draw a map");
  } else {
    if (options.camera || options.sun) {
      throw InputError(fmt::format("a map has no {}", options.camera ? "--camera" : "--sun"), "use --view perspective");
    }
    if (options.size && options.size->rows != 0) {
      throw InputError("a map has the shape of its land", "give --size one number, for the longer side");
    }
  }
}

}  // namespace

bool is_perspective(const Request& options) {
  return options.view ? options.view == Request::View::perspective : options.camera.has_value();
}

void check_picture_options(const Request& options, const std::vector<std::string>& inputs) {
  if (lowercase(options.output.extension().string()) != ".png") {
    throw InputError(fmt::format("a picture is a PNG, so it cannot be {}", options.output.string()), "end it in .png");
  }
  for (const std::string& input : inputs) {
    std::error_code missing;
    if (equivalent(options.output, input, missing)) {
      throw InputError(fmt::format("the picture would replace the heightmap {}", input), "give it another name");
    }
  }
  refuse_picture_over_heightmap(options.output);
  check_view(options);
  const OutputFile writable(options.output);
}

PerspectiveOptions perspective_options(const Request& options, Index width) {
  const Resolution size = options.size.value_or(Resolution{width});
  const Index height = size.rows != 0 ? size.rows : std::max(size.columns * 9 / 16, PerspectiveOptions::kSmallest);
  return {size.columns, height, options.field, options.window, options.range, options.camera, options.sun};
}

Image draw(const Request& options, Job& job) {
  check_view(options);
  if (is_perspective(options)) {
    return render_perspective(job.terrain(), perspective_options(options, PerspectiveOptions().width), job.progress());
  }
  MapOptions map{job.name(), options.field, options.window, options.range};
  map.bounds = options.bounds;
  if (options.size) map.size = options.size->columns;
  return render_map(job.terrain(), map, job.progress());
}

v1::Report write_picture(const Request& options, Job& job) {
  const ProtectedInputs inputs(inputs_of(job.recipe()));
  refuse_protected(options.output);
  const Image image = draw(options, job);
  job.progress().check();
  write_png(options.output, image);
  job.say(fmt::format("wrote {}: {} x {} picture, {}", options.output.string(), image.width, image.height,
                      effort_text(job.seconds())));
  return report_of(job, {{"output", options.output.string()}, {"width", image.width}, {"height", image.height}});
}

}  // namespace esker::commands
