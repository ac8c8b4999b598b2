// The one typeface, which is embedded in the program.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "core/geometry.h"

namespace esker {

// One line, left to right. `size` is the em in pixels.
class TextLine {
 public:
  // Bytes that are not UTF-8 show as U+FFFD and control characters as spaces. Text wider than `most_width` pixels is
  // cut, and ends in an ellipsis.
  TextLine(std::string_view utf8, double size, double most_width = 1e4);

  double width() const { return width_; }

  // Calls `ink` with each pixel that a letter touches and the share of it covered, for a line that starts at `left`.
  void rasterize(double left, Index baseline, const std::function<void(Index x, Index y, float cover)>& ink) const;

 private:
  struct Glyph {
    int index = 0;
    double left = 0;
    double right = 0;
  };

  void append(char32_t character);

  float scale_;  // Pixels per font unit.
  std::vector<Glyph> glyphs_;
  double width_ = 0;
};

}  // namespace esker
