// What a command has to tell at its end.
#pragma once

#include <nlohmann/json.hpp>

#include "console.h"
#include "core/rows.h"

namespace esker::cli {

using Json = nlohmann::ordered_json;

// columns, rows, min, max, mean and nodata.
Json samples_json(Index columns, Index rows, const Statistics& statistics);

// "12.5 to 1480 m"
std::string range_text(Range range, std::string_view unit);

// Adds seconds, threads and simd, and prints the object on standard output.
void print_json(Json report, Console& console);

// "in 0.12 s (avx2, 2 threads)"
std::string effort_text(const Console& console);

}  // namespace esker::cli
