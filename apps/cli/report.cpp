#include "report.h"

#include <fmt/core.h>

#include "core/parallel.h"
#include "core/simd.h"

namespace esker::cli {

Json samples_json(Index columns, Index rows, const Statistics& statistics) {
  const auto if_any = [&](double value) { return statistics.valid > 0 ? Json(value) : Json(); };
  return {{"columns", columns},
          {"rows", rows},
          {"min", if_any(statistics.range.low)},
          {"max", if_any(statistics.range.high)},
          {"mean", if_any(statistics.mean())},
          {"nodata", statistics.voids}};
}

std::string range_text(Range range, std::string_view unit) {
  if (range.empty()) return "all void";
  return fmt::format("{:.6g} to {:.6g}{}{}", range.low, range.high, unit.empty() ? "" : " ", unit);
}

void print_json(Json report, Console& console) {
  console.erase_bar();
  report["seconds"] = console.seconds();
  report["threads"] = thread_count();
  report["simd"] = current_simd();
  fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
}

std::string effort_text(const Console& console) {
  return fmt::format("in {:.2f} s ({}, {} thread{})", console.seconds(), current_simd(), thread_count(),
                     thread_count() == 1 ? "" : "s");
}

}  // namespace esker::cli
