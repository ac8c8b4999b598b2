#include "picture.h"

#include <fmt/core.h>

#include "core/text.h"
#include "formats/output_file.h"
#include "formats/sidecar.h"

namespace esker::cli {

bool is_perspective(const Options& options) {
  if (std::ranges::count(options.given, "--view") == 0) return options.camera.has_value();
  return options.view == Options::View::perspective;
}

void check_picture_options(const Options& options) {
  if (lowercase(options.output.extension().string()) != ".png") {
    throw InputError(fmt::format("a picture is a PNG, so it cannot be {}", options.output.string()), "end it in .png");
  }
  for (const std::string& input : options.inputs.empty() ? std::vector{options.input} : options.inputs) {
    std::error_code missing;
    if (equivalent(options.output, input, missing)) {
      throw InputError(fmt::format("the picture would replace the heightmap {}", input), "give it another name");
    }
  }
  if (std::error_code missing; exists(options.output, missing) && exists(sidecar_path(options.output), missing)) {
    throw InputError(fmt::format("the picture would replace the heightmap {}", options.output.string()),
                     "give it another name, or remove the heightmap and its .json");
  }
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
  const OutputFile writable(options.output);
}

PerspectiveOptions perspective_options(const Options& options, Index width) {
  const Resolution size = options.size.value_or(Resolution{width});
  const Index height = size.rows != 0 ? size.rows : std::max(size.columns * 9 / 16, PerspectiveOptions::kSmallest);
  return {size.columns, height, options.field, options.window, options.range, options.camera, options.sun};
}

}  // namespace esker::cli
