// What the benchmark's topics share. A topic is one file, with one function that main.cpp lists.
#pragma once

#include <functional>

namespace esker::bench {

// The processor seconds of the fastest of several runs, on one thread. Other programs can only slow a run down.
double seconds_for(const std::function<void()>& work);

// Stops the compiler from dropping the work that made `result`.
void keep(double result);

void noise_topic();
void planet_noise_topic();
void faults_topic();
void blur_topic();
void strokes_topic();
void chunks_topic();
void queries_topic();
void erosion_topic();
void physical_topic();
void ground_topic();
void roads_topic();
void scatter_topic();
void pictures_topic();
void mesh_topic();
void planet_topic();
void living_planet_topic();
void city_topic();
void studio_topic();
void scaling_topic();
void commands_start_topic();
void commands_png_topic();
void commands_threads_topic();
void commands_size_topic();

}  // namespace esker::bench
