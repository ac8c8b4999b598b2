// A topology that is no grid: a geodesic sphere, stretched so that cells at one end are nine times as large as at the
// other. Each vertex is a cell, with five or six neighbours.
#pragma once

#include <array>
#include <cmath>
#include <map>

#include "core/space.h"
#include "hydrology/topology.h"

namespace esker::hydrology::test {

struct Vertex {
  Vec3 place;  // On the unit sphere.
  double area = 0;
  std::vector<Cell> steps;
  std::vector<double> distances;
  std::vector<Facet> facets;

  void each_neighbour(auto visit) const {
    for (std::size_t k = 0; k < steps.size(); ++k) visit(steps[k], distances[k]);
  }
};

struct Star {
  const Vertex* vertex;

  void each_neighbour(auto visit) const { vertex->each_neighbour(visit); }
  void each_facet(const float* z, Index i, auto visit) const {
    for (Facet facet : vertex->facets) {
      facet.side_drop = z[i] - z[i + facet.side];
      facet.corner_drop = z[i] - z[i + facet.corner];
      visit(facet);
    }
  }
};

inline float soft(const float* values, Index i, Star at) {
  float sum = 2 * values[i];
  for (const Cell step : at.vertex->steps) sum += values[i + step];
  return sum / float(at.vertex->steps.size() + 2);
}

class Sphere {
 public:
  // It has 10 * 4^splits + 2 cells.
  explicit Sphere(int splits) : radius(1 << splits) {
    std::vector<Vec3> places;
    const std::vector<Triangle> triangles = geodesic(splits, places);
    const std::vector<Cell> number = number_by_rows(triangles, places.size());
    vertices_.resize(places.size());
    for (std::size_t v = 0; v < places.size(); ++v) vertices_[number[v]].place = stretched(places[v]);
    for (const auto& [a, b, c] : triangles) {
      add_corner(number[a], number[b], number[c]);
      add_corner(number[b], number[c], number[a]);
      add_corner(number[c], number[a], number[b]);
    }
  }

  Cell cells() const { return rows_.cells(); }
  const CellRows& rows() const { return rows_; }
  float area(Cell i) const { return float(vertices_[i].area); }
  static bool on_edge(Cell /*i*/) { return false; }
  Star around(Cell i) const { return {&vertices_[i]}; }
  void each_around(auto visit) const {
    for (Cell i = 0; i < cells(); ++i) visit(i, around(i));
  }
  void each_link(Cell row, auto visit) const {
    for (Cell i = rows_.start(row); i < rows_.start(row + 1); ++i) visit(i, vertices_[i].steps);
  }

  Vec3 place(Cell i) const { return vertices_[i].place; }

  double radius;

 private:
  using Triangle = std::array<Cell, 3>;  // All wind the same way.

  static std::vector<Triangle> geodesic(int splits, std::vector<Vec3>& places) {
    places = {{0, 0, 1}, {0, 0, -1}};
    std::vector<Triangle> triangles;
    for (Cell k = 0; k < 10; ++k) {
      places.push_back(normalized({2 * std::cos(k * M_PI / 5), 2 * std::sin(k * M_PI / 5), k % 2 == 0 ? 1.0 : -1.0}));
      const Cell a = 2 + k;
      const Cell b = 2 + (k + 1) % 10;
      const Cell c = 2 + (k + 2) % 10;
      triangles.push_back(k % 2 == 0 ? Triangle{0, a, c} : Triangle{1, c, a});
      triangles.push_back(k % 2 == 0 ? Triangle{a, b, c} : Triangle{c, b, a});
    }
    for (int split = 0; split < splits; ++split) {
      std::map<std::int64_t, Cell> middles;
      const auto middle = [&](Cell a, Cell b) {
        const auto [found, is_new] =
            middles.emplace(std::int64_t(std::min(a, b)) << 32 | std::max(a, b), places.size());
        if (is_new) places.push_back(normalized(places[a] + places[b]));
        return found->second;
      };
      std::vector<Triangle> finer;
      for (const auto& [a, b, c] : triangles) {
        const Triangle m{middle(a, b), middle(b, c), middle(c, a)};
        finer.insert(finer.end(), {m, {a, m[0], m[2]}, {b, m[1], m[0]}, {c, m[2], m[1]}});
      }
      triangles = std::move(finer);
    }
    return triangles;
  }

  // A dilation of the stereographic plane, which keeps angles.
  static Vec3 stretched(Vec3 v) {
    constexpr double kScale = 1.75;
    const double up = kScale * kScale * (1 + v.x);
    const double down = 1 - v.x;
    return Vec3{up - down, 2 * kScale * v.y, 2 * kScale * v.z} * (1 / (up + down));
  }

  // Breadth first.
  std::vector<Cell> number_by_rows(const std::vector<Triangle>& triangles, std::size_t count) {
    std::vector<std::vector<Cell>> next(count);
    for (const Triangle& triangle : triangles) {
      for (int k = 0; k < 3; ++k) next[triangle[k]].push_back(triangle[(k + 1) % 3]);
    }
    std::vector<Cell> number(count, -1);
    std::vector<Cell> found{number[0] = 0};
    for (Cell done = 0; done < std::ssize(found);) {
      rows_.starts.push_back(done);
      for (const auto end = Cell(found.size()); done < end; ++done) {
        for (const Cell v : next[found[done]]) {
          if (number[v] >= 0) continue;
          number[v] = Cell(found.size());
          found.push_back(v);
        }
      }
    }
    rows_.starts.push_back(Cell(count));
    return number;
  }

  void add_corner(Cell i, Cell side, Cell corner) {
    const Vec3 a = place(i);
    const Vec3 b = place(side);
    const Vec3 c = place(corner);
    // The spherical excess (Van Oosterom & Strackee 1983).
    const double excess = 2 * std::atan2(std::abs(dot(a, cross(b, c))), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    const double run = radius * length(b - a);
    const double ahead = radius * radius * dot(b - a, c - a) / run;
    const double width = radius * radius * length(cross(b - a, c - a)) / run;
    Vertex& vertex = vertices_[i];
    vertex.area += radius * radius * excess / 3;
    vertex.steps.push_back(side - i);
    vertex.distances.push_back(run);
    vertex.facets.push_back({side - i, corner - i, 0, 0, float(run), float(ahead - run), float(width)});
  }

  std::vector<Vertex> vertices_;
  CellRows rows_;
};

}  // namespace esker::hydrology::test
