// Tells a grey or tinted picture, whose brightness is its height, from one whose colours mean something else.
#pragma once

#include <array>

#include "formats/decoded.h"

namespace esker {

class ColourCheck {
 public:
  void include(unsigned red, unsigned green, unsigned blue) {
    const std::array channels{int(red), int(green), int(blue)};
    for (std::size_t i = 0; i < 3; ++i) {
      values_[i].include(channels[i]);
      leads_[i].include(channels[i] - channels[(i + 1) % 3]);
    }
  }

  // None if it is grey. `top` is a channel's highest code.
  std::optional<Ambiguity> ambiguity(const std::filesystem::path& path, int top) const {
    const int noise = top / 64;  // Lossy compression leaves this much.
    const int vivid = top / 10;
    int strongest = 0;
    bool changes_hue = false;
    for (const Bounds& lead : leads_) {
      strongest = std::max({strongest, -lead.low, lead.high});
      changes_hue |= lead.low < -vivid && lead.high > vivid;
    }
    if (strongest <= noise) return {};
    // A tint's channels rise together. In a web map's tile, red hardly moves.
    const auto [narrowest, widest] = std::ranges::minmax(values_, {}, &Bounds::span);
    if (changes_hue || (strongest > vivid && 4 * narrowest.span() <= widest.span())) {
      return Ambiguity{"encoding", path.string() + " is in colour, and does not say how its colours hold heights",
                       key_hint("encoding", {R"("terrain-rgb")", R"("terrarium")", R"("brightness")"})};
    }
    return Ambiguity{"encoding", path.string() + " is in colour, and its brightness is read as height",
                     key_hint("encoding", {R"("brightness")"}), false};
  }

 private:
  struct Bounds {
    int low = 1 << 20;
    int high = -(1 << 20);

    void include(int value) {
      low = std::min(low, value);
      high = std::max(high, value);
    }
    int span() const { return high - low; }
  };

  std::array<Bounds, 3> values_;
  std::array<Bounds, 3> leads_;  // Of each channel over the next.
};

}  // namespace esker
