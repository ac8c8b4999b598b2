// The samples that are vertices, numbered in the raster's order. Takes two bits a sample.
#pragma once

#include <bit>

#include "mesh/triangulation.h"

namespace esker {

class VertexSet {
 public:
  VertexSet(Index width, Index height) : row_words_(ceil_div(width, kBits)), words_(row_words_ * height) {}

  void add(SamplePoint point) { words_[word_of(point)].members |= bit_of(point); }

  // Call once, after the last `add` and before `number_of`.
  std::vector<SamplePoint> number() {
    std::vector<SamplePoint> points;
    for (Index i = 0; i < std::ssize(words_); ++i) {
      words_[i].before = std::uint32_t(points.size());
      for (std::uint32_t rest = words_[i].members; rest != 0; rest &= rest - 1) {
        points.push_back(
            {std::uint16_t(i % row_words_ * kBits + std::countr_zero(rest)), std::uint16_t(i / row_words_)});
      }
    }
    return points;
  }

  std::uint32_t number_of(SamplePoint point) const {
    const Word word = words_[word_of(point)];
    return word.before + std::popcount(word.members & (bit_of(point) - 1));
  }

 private:
  static constexpr Index kBits = 32;
  struct Word {
    std::uint32_t members = 0;
    std::uint32_t before = 0;
  };

  Index word_of(SamplePoint point) const { return point.row * row_words_ + point.column / kBits; }
  static std::uint32_t bit_of(SamplePoint point) { return std::uint32_t(1) << (point.column % kBits); }

  Index row_words_;
  std::vector<Word> words_;
};

}  // namespace esker
