#include "formats/instances_csv.h"

#include <fmt/format.h>

namespace esker {

void write_instances_csv(const Features& instances, bool degrees, const ByteSink& sink) {
  ByteStream out(sink);
  out.text("id,x,y,z");
  for (const std::string& name : instances.properties) out.text("," + name);
  out.text("\n");
  for (const Feature& instance : instances.items) {
    const auto [x, y, z] = instance.parts[0][0];
    out.text(
        fmt::format("{0},{1:.{3}f},{2:.{3}f}", instance.id, degrees ? std::remainder(x, 360) : x, y, degrees ? 8 : 3));
    out.text(std::isfinite(z) ? fmt::format(",{:.3f}", z) : ",");
    for (const double value : instance.values) {
      out.text(std::isfinite(value) ? fmt::format(",{}", std::round(value * 1e6) / 1e6 + 0.0) : ",");  // Never -0.
    }
    out.text("\n");
  }
  out.flush();
}

}  // namespace esker
