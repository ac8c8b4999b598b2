#include "recipe/sweep.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace esker {

Sweep parse_sweep(const std::string& text) {
  const std::size_t equals = std::min(text.find('='), text.size());
  Sweep sweep{std::string(trim(std::string_view(text).substr(0, equals))), {""}};
  int depth = 0;
  char quote = 0;
  for (const char c : text.substr(std::min(equals + 1, text.size()))) {
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '[' || c == ']') {
      depth += c == '[' ? 1 : -1;
    } else if (c == ',' && depth == 0) {
      sweep.values.emplace_back();
      continue;
    }
    sweep.values.back() += c;
  }
  for (std::string& value : sweep.values) value = std::string(trim(value));
  if (sweep.key.empty() || std::ranges::count(sweep.values, "") > 0) {
    throw InputError("--vary takes KEY=A,B,C, not \"" + text + "\"", "such as layer.1.octaves=2,4,8");
  }
  return sweep;
}

}  // namespace esker
