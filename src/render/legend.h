// The keys beside a map. Each has a caption, a bar beneath it and numbers beneath that.
#pragma once

#include "render/canvas.h"
#include "render/color_scale.h"

namespace esker {

// Where a key goes. `zoom` scales its lettering and lines; it is 1 beside a map of 1024 pixels.
struct KeyPlace {
  static constexpr double kHeight = 48;  // At a zoom of 1.

  double left = 0;
  double top = 0;
  double width = 0;
  double zoom = 1;
};

// Whole pixels, so that lines are sharp.
inline double line_thickness(double zoom) { return std::max(1.0, std::round(zoom)); }

// `extremes` are those of the values shown, and may be empty.
void draw_legend(Canvas& canvas, const KeyPlace& place, const ColorScale& scale, std::string_view caption,
                 Range extremes);

// The bar is the longest round length that fits in `most_pixels`, and in the place with its label.
void draw_scale_bar(Canvas& canvas, const KeyPlace& place, double metres_per_pixel, double most_pixels,
                    std::string_view caption);

// One colour and what it means.
void draw_swatch(Canvas& canvas, const KeyPlace& place, Rgb color, std::string_view caption);

// In the bottom right corner of `picture`, on a pale ground. Lines wrap; what would fill over a third of its height is
// cut.
void draw_credits(Canvas& canvas, const Box& picture, const std::vector<std::string>& credits);

}  // namespace esker
