#include "support/openexr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <gtest/gtest.h>

namespace esker::test {

Raster by_openexr(const std::filesystem::path& path, const char* channel) {
  Imf::InputFile file(path.c_str());
  const Imath::V2i last = file.header().dataWindow().max;
  EXPECT_EQ(file.header().channels()[channel].type, Imf::FLOAT);
  EXPECT_EQ(file.header().channels().findChannel("A"), nullptr);
  Raster map(last.x + 1, last.y + 1);
  Imf::FrameBuffer frame;
  frame.insert(channel, Imf::Slice::Make(Imf::FLOAT, map.samples().data(), file.header().dataWindow()));
  file.setFrameBuffer(frame);
  file.readPixels(0, last.y);
  return map;
}

}  // namespace esker::test
