// What a command has to tell at its end.
#pragma once

#include <nlohmann/json.hpp>

#include "commands/job.h"
#include "core/rows.h"

namespace esker::commands {

using Json = nlohmann::ordered_json;

// columns, rows, min, max, mean and nodata.
Json samples_json(Index columns, Index rows, const Statistics& statistics);

// Throws InputError for a window that has too many samples to visit for their statistics.
void check_measurable(const Window& window);

// "12.5 to 1480 m"
std::string range_text(Range range, std::string_view unit);

// As --json prints it, with seconds, threads and simd added.
std::string json_text(Json report, double seconds);

// All that the job has said, and `json`; then the world's coordinate system, and what was done to imported files.
v1::Report report_of(const Job& job, Json json);

// "in 0.12 s (avx2, 2 threads)"
std::string effort_text(double seconds);

}  // namespace esker::commands
