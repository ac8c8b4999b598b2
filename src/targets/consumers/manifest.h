// What an editor script reads. Users' names travel in it as JSON strings, and never become code.
#pragma once

#include <nlohmann/json.hpp>

#include "targets/consumers/export_context.h"

namespace esker {

using Manifest = nlohmann::ordered_json;

inline constexpr const char* kManifestFile = "terrain.json";

inline ExportContext::Text manifest_entry(const Manifest& manifest) {
  return {kManifestFile, manifest.dump(2, ' ', false, Manifest::error_handler_t::replace) + '\n'};
}

}  // namespace esker
