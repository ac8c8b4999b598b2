#include "render/font.h"

#include <utf8.h>

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

#include "core/error.h"

// The assembler copies the file in, which costs no time to compile; its pages load when they are first read.
asm(".pushsection .rodata\n"
    ".balign 16\n"
    ".globl esker_font_bytes\n"
    ".hidden esker_font_bytes\n"
    "esker_font_bytes:\n"
    ".incbin \"" ESKER_FONT
    "\"\n"
    ".popsection");
extern "C" const unsigned char esker_font_bytes[];

namespace esker {
namespace {

const stbtt_fontinfo* font() {
  static const stbtt_fontinfo info = [] {
    stbtt_fontinfo parsed{};
    if (stbtt_InitFont(&parsed, esker_font_bytes, 0) == 0) {
      throw SystemError("the embedded font is not TrueType", "build esker with ESKER_FONT set to a .ttf file");
    }
    return parsed;
  }();
  return &info;
}

}  // namespace

TextLine::TextLine(std::string_view utf8, double size, double most_width)
    : scale_(stbtt_ScaleForMappingEmToPixels(font(), float(size))) {
  constexpr std::size_t kMostBytes = 4096;  // Width alone is no bound: accents take none.
  for (const char32_t character : utf8::utf8to32(utf8::replace_invalid(utf8.substr(0, kMostBytes)))) {
    append(character < U' ' ? U' ' : character);
  }
  if (width_ <= most_width) return;
  const double room = most_width - size;  // An ellipsis is one em wide.
  while (!glyphs_.empty() && glyphs_.back().right > room) glyphs_.pop_back();
  append(U'…');
}

void TextLine::append(char32_t character) {
  const int index = stbtt_FindGlyphIndex(font(), int(character));
  double left = 0;
  if (!glyphs_.empty()) {
    left = glyphs_.back().right + double(scale_) * stbtt_GetGlyphKernAdvance(font(), glyphs_.back().index, index);
  }
  int advance = 0;
  stbtt_GetGlyphHMetrics(font(), index, &advance, nullptr);
  width_ = left + double(scale_) * advance;
  glyphs_.push_back({index, left, width_});
}

void TextLine::rasterize(double left, Index baseline, const std::function<void(Index, Index, float)>& ink) const {
  std::vector<unsigned char> covers;
  for (const Glyph& glyph : glyphs_) {
    const double pen = std::floor(left + glyph.left);
    const auto shift = float(left + glyph.left - pen);
    int x0 = 0;
    int y0 = 0;
    int x1 = 0;
    int y1 = 0;
    stbtt_GetGlyphBitmapBoxSubpixel(font(), glyph.index, scale_, scale_, shift, 0, &x0, &y0, &x1, &y1);
    const int width = x1 - x0;
    const int height = y1 - y0;
    covers.assign(std::size_t(width) * height, 0);
    stbtt_MakeGlyphBitmapSubpixel(font(), covers.data(), width, height, width, scale_, scale_, shift, 0, glyph.index);
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        if (const int cover = covers[y * width + x]) ink(Index(pen) + x0 + x, baseline + y0 + y, float(cover) / 255);
      }
    }
  }
}

}  // namespace esker
