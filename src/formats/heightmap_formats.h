// The formats that heights can be written in, for lists and menus.
#pragma once

#include <string>
#include <vector>

namespace esker {

struct ListedFormat {
  std::string name;                     // "16-bit PNG"
  std::vector<std::string> extensions;  // The usual one first.
  bool integer = false;                 // It stores codes over a range, and not metres.
  bool degrees = true;                  // It can be laid out in degrees, as a planet's map is.
};

std::vector<ListedFormat> heightmap_formats();

}  // namespace esker
