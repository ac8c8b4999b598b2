// The values that options take. Each throws an InputError that names its option.
#pragma once

#include "recipe/load.h"
#include "render/camera.h"

namespace esker::commands {

Index parse_whole(std::string_view option, std::string_view text, Index low, Index high);
// N or AxB.
Resolution parse_sides(std::string_view option, std::string_view text, Index low, Index high);
// Metres, bare or with a unit; 0 or more.
double parse_length(std::string_view option, std::string_view text);
// Millimetres, bare or with a unit.
double parse_print_size(std::string_view text);
Window parse_window(std::string_view text);
Extent parse_bounds(std::string_view text);
// As values of --set.
std::vector<std::string> parse_piece(std::string_view text);
std::pair<int, int> parse_levels(std::string_view text);
Range parse_range(std::string_view text);
Camera parse_camera(std::string_view text);
Bearing parse_sun(std::string_view text);

}  // namespace esker::commands
