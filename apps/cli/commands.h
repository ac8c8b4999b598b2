// One function a command.
#pragma once

#include "console.h"
#include "engine/terrain.h"
#include "ops/registry.h"
#include "options.h"

namespace esker::cli {

void run_build(const Options& options, Console& console);
void run_render(const Options& options, Console& console);
void run_compare(const Options& options, Console& console);
void run_info(const Options& options, Console& console);
void run_serve(const Options& options, Console& console);
void run_studio(const Options& options, Console& console);

inline Terrain load_terrain(const Options& options, const Console& console) {
  return {load_recipe(options.input, options.overrides), ops::registry(), console.progress()};
}

inline Surface chosen_surface(const Terrain& terrain, const Options& options, const Console& console) {
  return options.field.empty() ? terrain.heights() : terrain.field(options.field, console.progress());
}

}  // namespace esker::cli
