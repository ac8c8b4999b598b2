#include "formats/stl.h"

namespace esker {
namespace {

Float3 normal_of(const Float3& a, const Float3& b, const Float3& c) {
  const auto from_a = [&](const Float3& to) {
    return std::array{double(to[0]) - a[0], double(to[1]) - a[1], double(to[2]) - a[2]};
  };
  const auto u = from_a(b);
  const auto v = from_a(c);
  const double x = u[1] * v[2] - u[2] * v[1];
  const double y = u[2] * v[0] - u[0] * v[2];
  const double z = u[0] * v[1] - u[1] * v[0];
  const double size = std::sqrt(x * x + y * y + z * z);
  return {float(x / size), float(y / size), float(z / size)};
}

}  // namespace

void write_stl(const Mesh& mesh, const ByteSink& sink) {
  ByteStream out(sink);
  out.value(std::array<char, 80>{"esker: millimetres, z up"});  // "solid" here would announce a text file.
  out.value(std::uint32_t(mesh.triangles()));
  const auto corner = [&](std::size_t i) { return mesh.positions[mesh.indices[i]]; };
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    out.value(std::array{normal_of(corner(i), corner(i + 1), corner(i + 2)), corner(i), corner(i + 1), corner(i + 2)});
    out.value(std::uint16_t(0));
  }
  out.flush();
}

}  // namespace esker
