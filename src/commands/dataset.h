// Data sets: a terrain for each of many seeds, and manifest.csv, which lists them.
#pragma once

#include "commands/request.h"

namespace esker::api {

inline constexpr std::string_view kSeedMark = "{seed}";

struct DataSet {
  commands::Request request;        // For each terrain, with kSeedMark in its output.
  std::vector<std::int64_t> seeds;  // Rising, as parse_seeds gives them.
  std::vector<std::string> vary;    // As Variations takes them.
  int threads = 0;                  // The most to use; 0 is one a core.
};

// Throws the public errors. After a failure, finished terrains stay and there is no manifest.
v1::Report write_data_set(const v1::Recipe& recipe, const DataSet& set, const v1::Progress& progress = {});

}  // namespace esker::api
