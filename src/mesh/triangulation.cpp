#include "mesh/triangulation.h"

#include "mesh/scan.h"
#include "mesh/vertex_set.h"

namespace esker {
namespace {

std::vector<std::uint16_t> lines_of(Index samples, Index step) {
  std::vector<std::uint16_t> lines;
  for (Index i = 0; i < samples - 1; i += step) lines.push_back(std::uint16_t(i));
  lines.push_back(std::uint16_t(samples - 1));
  return lines;
}

// The next sample along a row or column.
SamplePoint toward(SamplePoint from, SamplePoint to) {
  const auto step = [](int a, int b) { return std::uint16_t(a + int(b > a) - int(b < a)); };
  return {step(from.column, to.column), step(from.row, to.row)};
}

}  // namespace

void check_mesh_sides(ConstView heights) {
  if (std::min(heights.width(), heights.height()) < 2 || std::max(heights.width(), heights.height()) > kMostMeshSide) {
    throw std::logic_error("a raster is too small or too large to mesh");
  }
}

Triangulation regular_triangulation(ConstView heights, const RegularOptions& options) {
  check_mesh_sides(heights);
  const auto columns = lines_of(heights.width(), options.step);
  const auto rows = lines_of(heights.height(), options.step);
  VertexSet vertices(heights.width(), heights.height());
  for (const std::uint16_t row : rows) {
    for (const std::uint16_t column : columns) vertices.add({column, row});
  }
  if (options.full_border) {
    for (const std::uint16_t column : lines_of(heights.width(), 1)) {
      for (const std::uint16_t row : {rows.front(), rows.back()}) vertices.add({column, row});
    }
    for (const std::uint16_t row : lines_of(heights.height(), 1)) {
      for (const std::uint16_t column : {columns.front(), columns.back()}) vertices.add({column, row});
    }
  }
  Triangulation result{.points = vertices.number()};
  result.indices.reserve(6 * result.points.size());
  const auto add = [&](const Corners& corners) {
    for (const SamplePoint corner : corners) result.indices.push_back(vertices.number_of(corner));
  };
  // Half a cell, with its right angle at `corner`. A side on a full border becomes a fan.
  const auto add_half = [&](SamplePoint start, SamplePoint corner, SamplePoint end) {
    const bool full_first = options.full_border && (corner.column == 0 || corner.column == columns.back());
    const bool full_second = options.full_border && (corner.row == 0 || corner.row == rows.back());
    for (; full_first && toward(start, corner) != corner; start = toward(start, corner)) {
      add({start, toward(start, corner), end});
    }
    for (; full_second && toward(corner, end) != end; corner = toward(corner, end)) {
      add({start, corner, toward(corner, end)});
    }
    add({start, corner, end});
  };
  for (std::size_t r = 1; r < rows.size(); ++r) {
    for (std::size_t c = 1; c < columns.size(); ++c) {
      const SamplePoint north_west{columns[c - 1], rows[r - 1]};
      const SamplePoint south_east{columns[c], rows[r]};
      add_half(north_west, {north_west.column, south_east.row}, south_east);
      add_half(south_east, {south_east.column, north_west.row}, north_west);
    }
  }
  result.error = largest_error(heights, result, options.rounding, 0);
  return result;
}

std::vector<std::uint32_t> outline_of(const Triangulation& triangulation) {
  const SamplePoint south_east = triangulation.points.back();
  // The points' order runs down the west side and along the south, and likewise along the north and down the east.
  std::vector<std::uint32_t> outline;
  std::vector<std::uint32_t> way_back;
  for (std::uint32_t i = 0; i < triangulation.points.size(); ++i) {
    const SamplePoint point = triangulation.points[i];
    if (point.column == 0 || point.row == south_east.row) {
      outline.push_back(i);
    } else if (point.row == 0 || point.column == south_east.column) {
      way_back.push_back(i);
    }
  }
  outline.insert(outline.end(), way_back.rbegin(), way_back.rend());
  return outline;
}

void close_solid(Mesh& surface, std::span<const std::uint32_t> outline) {
  const auto first = std::uint32_t(surface.positions.size());
  const auto count = std::uint32_t(outline.size());
  const std::uint32_t hub = first + count;
  Range east;
  Range north;
  for (const std::uint32_t top : outline) {
    const auto [x, y, z] = surface.positions[top];
    surface.positions.push_back({x, y, 0});
    east.include({x, x});
    north.include({y, y});
  }
  surface.positions.push_back({float(east.middle()), float(north.middle()), 0});
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t j = (i + 1) % count;
    surface.indices.insert(surface.indices.end(), {outline[i], first + i, first + j,   // The wall,
                                                   outline[i], first + j, outline[j],  // in two halves,
                                                   hub, first + j, first + i});        // and the floor.
  }
}

}  // namespace esker
