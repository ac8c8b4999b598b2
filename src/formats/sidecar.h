// OUT.json: the size, place and scale that a raw file or a PNG cannot state for itself.
#pragma once

#include "formats/heightmap.h"
#include "platform/output_file.h"
#include "platform/side_files.h"

namespace esker {

struct Sidecar {
  std::filesystem::path path;
  HeightmapInfo info;
  Range range;  // Empty for a file of floats.
};

// The sidecar of `heightmap`, if it has one. It must state a range if `integer`, must not if that is false,
// and may if it is unknown.
std::optional<Sidecar> read_sidecar(const std::filesystem::path& heightmap, std::optional<bool> integer);

// A picture has no sidecar, and would be left beside the heightmap's.
void refuse_picture_over_heightmap(const std::filesystem::path& picture);

// The error for a file that is not as its sidecar says. `found` describes the file.
InputError disagreement(const std::filesystem::path& heightmap, const Sidecar& sidecar, const std::string& found);

// A heightmap's file and its sidecar, which appear together.
class OutputWithSidecar {
 public:
  OutputWithSidecar(const std::filesystem::path& path, const HeightmapLayout& layout, bool integer);

  OutputFile& file() { return file_; }
  void commit() { file_.commit_with(sidecar_); }

 private:
  OutputFile file_;
  OutputFile sidecar_;
};

}  // namespace esker
