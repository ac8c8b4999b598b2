// Small readers of mesh files, which share no code with the writers.
#pragma once

#include <cstring>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/files.h"

namespace esker::test {

using Point = std::array<double, 3>;

// Points are east, north and up.
struct ReadMesh {
  std::vector<Point> positions;
  std::vector<Point> normals;
  std::vector<std::array<double, 2>> uvs;
  std::vector<std::array<int, 3>> colors;
  std::vector<std::size_t> indices;
  std::string png;
  nlohmann::json gltf;
};

template <class Value>
Value value_at(const std::string& bytes, std::size_t offset) {
  Value value;
  std::memcpy(&value, &bytes.at(offset + sizeof value - 1) - (sizeof value - 1), sizeof value);
  return value;
}

inline Point point_at(const std::string& bytes, std::size_t offset) {
  return {value_at<float>(bytes, offset), value_at<float>(bytes, offset + 4), value_at<float>(bytes, offset + 8)};
}

inline Point from_y_up(const Point& p) { return {p[0], -p[2], p[1]}; }

// The bytes of one accessor.
inline std::string glb_data(const std::string& bytes, const nlohmann::json& gltf, const nlohmann::json& user) {
  const auto& view = gltf.at("bufferViews").at(user.at("bufferView").get<int>());
  const std::size_t start = 28 + value_at<std::uint32_t>(bytes, 12);
  return bytes.substr(start + view.at("byteOffset").get<std::size_t>(), view.at("byteLength"));
}

inline ReadMesh read_glb(const std::string& bytes) {
  ReadMesh mesh;
  const auto& gltf = mesh.gltf = nlohmann::json::parse(bytes.substr(20, value_at<std::uint32_t>(bytes, 12)));
  const auto& primitive = gltf.at("meshes").at(0).at("primitives").at(0);
  const auto attribute = [&](const char* name) {
    const int accessor = primitive.at("attributes").value(name, -1);
    return accessor < 0 ? "" : glb_data(bytes, gltf, gltf.at("accessors").at(accessor));
  };
  const std::string positions = attribute("POSITION");
  const std::string normals = attribute("NORMAL");
  const std::string uvs = attribute("TEXCOORD_0");
  for (std::size_t i = 0; i < positions.size(); i += 12) mesh.positions.push_back(from_y_up(point_at(positions, i)));
  for (std::size_t i = 0; i < normals.size(); i += 12) mesh.normals.push_back(from_y_up(point_at(normals, i)));
  for (std::size_t i = 0; i < uvs.size(); i += 8) {
    mesh.uvs.push_back({value_at<float>(uvs, i), value_at<float>(uvs, i + 4)});
  }
  const auto& accessor = gltf.at("accessors").at(primitive.at("indices").get<int>());
  const std::string indices = glb_data(bytes, gltf, accessor);
  const bool wide = accessor.at("componentType") == 5125;
  for (std::size_t i = 0; i < indices.size(); i += wide ? 4 : 2) {
    mesh.indices.push_back(wide ? value_at<std::uint32_t>(indices, i) : value_at<std::uint16_t>(indices, i));
  }
  if (gltf.contains("images")) mesh.png = glb_data(bytes, gltf, gltf.at("images").at(0));
  return mesh;
}

inline ReadMesh read_obj(const std::string& text) {
  ReadMesh mesh;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string kind;
    words >> kind;
    if (kind == "f") {
      for (std::string corner; words >> corner;) mesh.indices.push_back(std::stoul(corner) - 1);
    }
    Point p{};
    words >> p[0] >> p[1] >> p[2];
    if (kind == "v") mesh.positions.push_back(from_y_up(p));
    if (kind == "vn") mesh.normals.push_back(from_y_up(p));
    if (kind == "vt") mesh.uvs.push_back({p[0], 1 - p[1]});
  }
  return mesh;
}

inline ReadMesh read_ply(const std::string& bytes) {
  ReadMesh mesh;
  const auto count = [&](const std::string& label) {
    return std::stoi(bytes.substr(bytes.find(label) + label.size()));
  };
  std::size_t at = bytes.find("end_header\n") + 11;
  for (int left = count("element vertex"); left > 0; --left, at += 27) {
    mesh.positions.push_back(point_at(bytes, at));
    mesh.normals.push_back(point_at(bytes, at + 12));
    const auto color = value_at<std::array<std::uint8_t, 3>>(bytes, at + 24);
    mesh.colors.push_back({color[0], color[1], color[2]});
  }
  for (int left = count("element face"); left > 0; --left, at += 13) {
    for (int k = 0; k < bytes.at(at); ++k) mesh.indices.push_back(value_at<std::int32_t>(bytes, at + 1 + 4 * k));
  }
  return mesh;
}

// Each corner is a vertex of its own, with its facet's normal.
inline ReadMesh read_stl(const std::string& bytes) {
  ReadMesh mesh;
  for (std::size_t i = 0; i < 3 * std::size_t(value_at<std::uint32_t>(bytes, 80)); ++i) {
    mesh.normals.push_back(point_at(bytes, 84 + i / 3 * 50));
    mesh.positions.push_back(point_at(bytes, 96 + i / 3 * 50 + i % 3 * 12));
    mesh.indices.push_back(i);
  }
  return mesh;
}

inline ReadMesh read_mesh(const std::filesystem::path& path) {
  const std::string kind = path.extension();
  return (kind == ".glb" ? read_glb : kind == ".obj" ? read_obj : kind == ".ply" ? read_ply : read_stl)(bytes_of(path));
}

}  // namespace esker::test
