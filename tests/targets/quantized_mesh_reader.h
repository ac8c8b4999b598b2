// Reads quantized-mesh 1.0 as its specification describes it.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "core/space.h"

namespace esker::test {

struct QuantizedMesh {
  Vec3 center;
  float low = 0;
  float high = 0;
  Vec3 sphere_center;
  double sphere_radius = 0;
  Vec3 horizon;
  std::vector<int> u;
  std::vector<int> v;
  std::vector<int> h;
  std::vector<std::array<int, 3>> triangles;
  std::array<std::vector<int>, 4> edges;  // West, south, east, north.
  std::map<int, std::string> extensions;

  explicit QuantizedMesh(std::string_view bytes) {
    const auto take = [&]<class Value>(Value value) {
      if (bytes.size() < sizeof value) throw std::runtime_error("the tile is cut short");
      std::memcpy(&value, bytes.data(), sizeof value);
      bytes.remove_prefix(sizeof value);
      return value;
    };
    center = take(Vec3());
    low = take(0.0F);
    high = take(0.0F);
    sphere_center = take(Vec3());
    sphere_radius = take(0.0);
    horizon = take(Vec3());
    const int count = take(0);
    for (std::vector<int>* codes : {&u, &v, &h}) {
      for (int i = 0, sum = 0; i < count; ++i) {
        const int code = take(std::uint16_t());
        codes->push_back(sum += (code >> 1) ^ -(code & 1));
      }
    }
    triangles.resize(take(0));
    int highest = 0;
    for (auto& triangle : triangles) {
      for (int& index : triangle) {
        const int code = take(std::uint16_t());
        index = highest - code;
        highest += int(code == 0);
      }
    }
    EXPECT_EQ(highest, count);
    for (auto& edge : edges) {
      edge.resize(take(0));
      for (int& index : edge) index = take(std::uint16_t());
    }
    while (!bytes.empty()) {
      std::string& data = extensions[take(std::uint8_t())];
      data.resize(take(0));
      for (char& byte : data) byte = take(char());
    }
  }

  int count() const { return int(u.size()); }
  double step() const { return (double(high) - low) / 32767; }
  double height(int i) const { return low + h[i] * step(); }
  Vec3 normal(int i) const {
    const double x = std::uint8_t(extensions.at(1).at(2 * i)) / 127.5 - 1;
    const double y = std::uint8_t(extensions.at(1).at(2 * i + 1)) / 127.5 - 1;
    const double z = 1 - std::abs(x) - std::abs(y);
    if (z >= 0) return normalized({x, y, z});
    return normalized({std::copysign(1 - std::abs(y), x), std::copysign(1 - std::abs(x), y), z});
  }
};

}  // namespace esker::test
