// esker_bench [NAME] runs the topics whose names contain NAME.
#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <ctime>

#include "bench.h"
#include "core/parallel.h"
#include "core/simd.h"

namespace esker::bench {
namespace {

struct Topic {
  std::string_view name;
  void (*run)();
};
constexpr std::array kTopics{Topic{"noise", noise_topic},
                             Topic{"planet_noise", planet_noise_topic},
                             Topic{"faults", faults_topic},
                             Topic{"blur", blur_topic},
                             Topic{"strokes", strokes_topic},
                             Topic{"erosion", erosion_topic},
                             Topic{"physical", physical_topic},
                             Topic{"ground", ground_topic},
                             Topic{"roads", roads_topic},
                             Topic{"scatter", scatter_topic},
                             Topic{"pictures", pictures_topic},
                             Topic{"mesh", mesh_topic},
                             Topic{"planet", planet_topic},
                             Topic{"living", living_planet_topic},
                             Topic{"city", city_topic},
                             Topic{"studio", studio_topic},
                             Topic{"chunks", chunks_topic},
                             Topic{"queries", queries_topic},
                             Topic{"scaling", scaling_topic},
                             Topic{"commands_start", commands_start_topic},
                             Topic{"commands_png", commands_png_topic},
                             Topic{"commands_threads", commands_threads_topic},
                             Topic{"commands_size", commands_size_topic}};

double processor_seconds() { return double(std::clock()) / CLOCKS_PER_SEC; }

int run_topics(std::string_view filter) {
  if (const char* cap = std::getenv("ESKER_SIMD")) cap_simd(cap);
  bool found = false;
  for (const Topic& topic : kTopics) {
    if (topic.name.find(filter) == std::string_view::npos) continue;
    found = true;
    fmt::print("\n{} ({})\n", topic.name, current_simd());
    topic.run();
  }
  if (found) return 0;
  fmt::print(stderr, "error: no topic's name contains \"{}\"; the topics are:\n", filter);
  for (const Topic& topic : kTopics) fmt::print(stderr, "  {}\n", topic.name);
  return 2;
}

}  // namespace

double seconds_for(const std::function<void()>& work) {
  constexpr int kFewestRuns = 3;
  constexpr double kLeastSeconds = 0.3;
  double best = std::numeric_limits<double>::infinity();
  with_threads(1, [&] {
    const double first = processor_seconds();
    for (int run = 0; run < kFewestRuns || processor_seconds() - first < kLeastSeconds; ++run) {
      const double start = processor_seconds();
      work();
      best = std::min(best, processor_seconds() - start);
    }
  });
  return best;
}

void keep(double result) { [[maybe_unused]] const volatile double kept = result; }

}  // namespace esker::bench

int main(int argc, char** argv) { return esker::bench::run_topics(argc > 1 ? argv[1] : ""); }
