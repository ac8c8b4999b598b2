// A terrain whose samples a test states one by one.
#pragma once

#include "formats/heightmap.h"
#include "support/files.h"
#include "support/recipes.h"

namespace esker::test {

// Samples are a metre apart, from the origin, and row 0 is north.
inline Terrain imported(const TempFolder& folder, Index columns, Index rows,
                        const std::function<float(Index column, Index row)>& height) {
  Raster samples(columns, rows);
  for (Index i = 0; i < columns * rows; ++i) samples.samples()[i] = height(i % columns, i / columns);
  const std::filesystem::path path = folder / "source.r32";
  const auto writer = create_heightmap(path, {columns, rows, {{}, {double(columns - 1), double(rows - 1)}}, {1, 1}});
  writer->write(samples.view());
  writer->commit();
  return load("[[layer]]\nop = 'import'\nvoids = 'keep'\npath = '" + path.string() + "'");
}

}  // namespace esker::test
