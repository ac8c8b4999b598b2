// esker build --for.
#pragma once

#include "console.h"
#include "options.h"

namespace esker::cli {

void build_for_consumer(const Options& options, Console& console);

}  // namespace esker::cli
