// One key, and several values to try for it.
#pragma once

#include <string>
#include <vector>

namespace esker {

struct Sweep {
  std::string key;  // As Overrides::settings names it.
  std::vector<std::string> values;
};

// From KEY=A,B,C. Commas within brackets or quotes belong to their value.
Sweep parse_sweep(const std::string& text);

}  // namespace esker
