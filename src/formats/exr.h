// OpenEXR: heights as 32-bit floats, the same in R, G and B, with no alpha.
#pragma once

#include "formats/heightmap.h"
#include "platform/output_file.h"

namespace esker {

// Takes R, Y or a lone channel, in scanlines or tiles. It decodes the whole file now, into a temporary one.
std::unique_ptr<HeightmapReader> open_exr(const std::filesystem::path& path);
// With a sidecar.
std::unique_ptr<HeightmapWriter> create_exr(const std::filesystem::path& path, const HeightmapLayout& layout);

// Streams rows bit for bit, NaN patterns too. The bytes depend neither on threads nor on how rows are handed over.
class ExrEncoder {
 public:
  ExrEncoder(OutputFile& file, Index width, Index height);
  ExrEncoder(const ExrEncoder&) = delete;
  ExrEncoder& operator=(const ExrEncoder&) = delete;
  ~ExrEncoder();

  // The next rows, at full width. After the image's last, the file is complete and may be committed.
  void write(ConstView rows);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace esker
