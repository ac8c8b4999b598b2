// The lines or polygons of a GeoJSON file, for the layers that draw them.
#pragma once

#include "ops/shapes/drawing.h"

namespace esker::ops {

// See shapes::DrawingFiles.
std::vector<shapes::Figure> read_figures(const std::string& path, FeatureKind kind, const Setting& setting);

}  // namespace esker::ops
