#include "core/heightmap.h"

#include <fmt/format.h>

namespace esker {

std::string undeclared_void_text(double stored) {
  return fmt::format(" holds {:.6g}, which it does not declare as nodata: those samples are voids", stored);
}

void put_in_degrees(HeightmapInfo& info) {
  info.in_degrees = true;
  info.crs = R"(GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],)"
             R"(UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]])";
}

}  // namespace esker
