// One function a command.
#pragma once

#include "console.h"
#include "options.h"

namespace esker::cli {

void run_build(const Options& options, Console& console);
void run_data_set(const Options& options, Console& console);
void run_new(const Options& options, Console& console);
void run_render(const Options& options, Console& console);
void run_compare(const Options& options, Console& console);
void run_info(const Options& options, Console& console);
void run_serve(const Options& options, Console& console);
void run_studio(const Options& options, Console& console);

// Whether `build` is to be run_data_set's.
bool wants_data_set(const Options& options);

}  // namespace esker::cli
