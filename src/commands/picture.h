// What the commands that draw have in common.
#pragma once

#include "commands/job.h"

namespace esker::commands {

// A camera implies a perspective, unless --view says otherwise.
bool is_perspective(const Request& options);

// Throws, before any work is done, if the picture cannot be written, would replace one of `inputs`, or has an option
// that does not suit its view.
void check_picture_options(const Request& options, const std::vector<std::string>& inputs);

// `width` is used if there is no --size.
PerspectiveOptions perspective_options(const Request& options, Index width);

Image draw(const Request& options, Job& job);
// Draws it into the request's output.
v1::Report write_picture(const Request& options, Job& job);

}  // namespace esker::commands
