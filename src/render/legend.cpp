#include "render/legend.h"

#include "render/ticks.h"

namespace esker {
namespace {

double text_size(const KeyPlace& place) { return 13 * place.zoom; }
double caption_baseline(const KeyPlace& place) { return place.top + 10 * place.zoom; }
double label_baseline(const KeyPlace& place) { return place.top + KeyPlace::kHeight * place.zoom; }

Box bar_of(const KeyPlace& place) {
  return {std::round(place.left), std::round(place.top + 18 * place.zoom), std::round(place.width),
          std::round(12 * place.zoom)};
}

void draw_caption(Canvas& canvas, const KeyPlace& place, std::string_view caption, double most_width) {
  canvas.text(TextLine(caption, text_size(place), most_width), place.left, caption_baseline(place), kInk);
}

// As many ticks as leave a gap between their labels.
std::vector<Tick> ticks_that_fit(Range range, const KeyPlace& place) {
  for (int steps = 10;; --steps) {
    std::vector<Tick> ticks = round_ticks(range, steps);
    if (ticks.size() < 2 || steps == 1) return ticks;
    const double pitch = (ticks[1].value - ticks[0].value) / range.span() * place.width;
    const auto fits = [&](const Tick& tick) {
      return TextLine(tick.label, text_size(place)).width() + 1.5 * text_size(place) <= pitch;
    };
    if (std::all_of(ticks.begin(), ticks.end(), fits)) return ticks;
  }
}

// Powers of ten, as many as leave a gap between their labels.
std::vector<Tick> decades_that_fit(Range range, const KeyPlace& place) {
  const auto first = int(std::ceil(std::log10(range.low)));
  const auto last = int(std::floor(std::log10(range.high)));
  const auto tick_at = [](int exponent) {
    const double value = std::pow(10.0, exponent);
    return Tick{value, number_label(value, value)};
  };
  const auto room = [&](int exponent) {
    return TextLine(tick_at(exponent).label, text_size(place)).width() + text_size(place);
  };
  const double decade = place.width / std::log10(range.high / range.low);
  const auto stride = int(std::ceil(std::max(room(first), room(last)) / decade));
  std::vector<Tick> ticks;
  for (int exponent = first; exponent <= last; exponent += stride) ticks.push_back(tick_at(exponent));
  return ticks;
}

std::string extremes_label(Range extremes) {
  if (extremes.empty()) return "";
  if (extremes.span() == 0) return "all " + number_label(extremes.low, 0);
  const double step = round_down(extremes.span() / 100);
  return number_label(extremes.low, step) + " to " + number_label(extremes.high, step);
}

// The bytes of `text` that fit in `room` pixels: whole words if any does, and at least one character.
std::size_t first_line(std::string_view text, double size, double room) {
  constexpr std::size_t kMostBytes = 1024;  // Width alone is no bound: accents take none.
  std::size_t characters = 0;
  std::size_t words = 0;
  for (std::size_t end = 1; end <= std::min(text.size(), kMostBytes); ++end) {
    if (end < text.size() && (std::uint8_t(text[end]) & 0xc0) == 0x80) continue;  // Within a character.
    if (characters > 0 && TextLine(text.substr(0, end), size).width() > room) break;
    if (end == text.size() || text[end] == ' ') words = end;
    characters = end;
  }
  return words > 0 ? words : std::max<std::size_t>(characters, 1);
}

}  // namespace

void draw_legend(Canvas& canvas, const KeyPlace& place, const ColorScale& scale, std::string_view caption,
                 Range extremes) {
  const Box bar = bar_of(place);
  const Range range = scale.range();
  const double line = line_thickness(place.zoom);

  const TextLine note(extremes_label(extremes), text_size(place), place.width * 0.6);
  canvas.text(note, bar.right(), caption_baseline(place), kFaintInk, Align::kRight);
  draw_caption(canvas, place, caption, place.width - note.width() - text_size(place));

  for (Index x = 0; x < Index(bar.width); ++x) {
    const double value = scale.value_at((double(x) + 0.5) / bar.width);
    canvas.fill({bar.left + double(x), bar.top, 1, bar.height}, to_srgb(scale(value)));
  }
  canvas.frame(bar, line, kFaintInk);

  for (const Tick& tick : scale.logarithmic() ? decades_that_fit(range, place) : ticks_that_fit(range, place)) {
    const double x = bar.left + scale.share_at(tick.value) * bar.width;
    canvas.fill({std::round(x - line / 2), bar.bottom(), line, std::round(5 * place.zoom)}, kFaintInk);
    const TextLine label(tick.label, text_size(place));
    const double inset =
        std::max(0.0, label.width() / 2 - text_size(place));  // An end label overhangs by an em at most.
    const double center = std::max(bar.left + inset, std::min(x, bar.right() - inset));
    canvas.text(label, center, label_baseline(place), kInk, Align::kCenter);
  }
}

void draw_scale_bar(Canvas& canvas, const KeyPlace& place, double metres_per_pixel, double most_pixels,
                    std::string_view caption) {
  const double metres = round_down(std::min(most_pixels, place.width - 2 * text_size(place)) * metres_per_pixel);
  const std::string label = length_label(metres);
  const double line = line_thickness(place.zoom);
  Box bar = bar_of(place);
  bar.width = metres / metres_per_pixel;
  bar.top += std::round(bar.height / 3);
  bar.height -= std::round(bar.height / 3);

  // Parts of a round length too: quarters of a 2, fifths of a 1 or a 5.
  const int parts = label.front() == '2' ? 4 : 5;
  const double part = bar.width / parts;
  canvas.fill(bar, kInk);
  for (int i = 1; i < parts; i += 2) {
    const double width = i + 1 < parts ? part : part - line;
    canvas.fill({bar.left + i * part, bar.top + line, width, bar.height - 2 * line}, kPaper);
  }

  canvas.text(TextLine(caption, text_size(place), place.width), place.left, caption_baseline(place), kFaintInk);
  canvas.text(TextLine("0", text_size(place)), bar.left, label_baseline(place), kInk, Align::kCenter);
  canvas.text(TextLine(label, text_size(place)), bar.right(), label_baseline(place), kInk, Align::kCenter);
}

void draw_swatch(Canvas& canvas, const KeyPlace& place, Rgb color, std::string_view caption) {
  draw_caption(canvas, place, caption, place.width + text_size(place));
  canvas.fill(bar_of(place), color);
  canvas.frame(bar_of(place), line_thickness(place.zoom), kFaintInk);
}

void draw_credits(Canvas& canvas, const Box& picture, const std::vector<std::string>& credits) {
  std::string text;
  for (const std::string& credit : credits) text += (text.empty() ? "" : " · ") + credit;
  const double size = std::max(11.0, std::max(picture.width, picture.height) / 110);
  const double margin = std::round(0.4 * size);
  const double pitch = std::round(1.4 * size);
  const double room = picture.width - 2 * margin;

  std::vector<TextLine> lines;
  for (std::string_view rest = text; !rest.empty();) {
    const bool last = double(lines.size() + 2) * pitch > picture.height / 3;
    const std::size_t bytes = last ? rest.size() : first_line(rest, size, room);
    lines.emplace_back(rest.substr(0, bytes), size, room);
    rest.remove_prefix(std::min(rest.find_first_not_of(' ', bytes), rest.size()));
  }
  double top = picture.bottom() - double(lines.size()) * pitch;
  for (const TextLine& line : lines) {
    const double width = std::ceil(line.width()) + 2 * margin;
    canvas.fill({picture.right() - width, top, width, pitch}, kPaper);
    canvas.text(line, picture.right() - margin, top + 0.75 * pitch, kInk, Align::kRight);
    top += pitch;
  }
}

}  // namespace esker
