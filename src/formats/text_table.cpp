#include "formats/text_table.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <utility>

#include "core/text.h"
#include "formats/gis.h"
#include "formats/raw.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

constexpr Index kBytesAtOnce = 1 << 18;
constexpr std::size_t kMaxLineBytes = 64 << 20;

bool is_blank(char c) { return c == ' ' || c == '\t'; }

// Whether a number with one comma is also a whole one with its thousands parted.
bool could_be_thousands(std::string_view field, double value, double largest) {
  return field.size() - field.find(',') == 4 && std::abs(value) >= 1 && std::abs(value) < 1000 &&
         std::abs(value) * 1000 <= largest;
}

// The header's unit, unless a .prj tells which foot it means.
std::optional<double> unit_of(std::optional<double> header, std::optional<double> prj) {
  return header && !(prj && is_nearly_same_unit(*prj, *header)) ? header : prj;
}

}  // namespace

std::optional<StatedCrs> crs_beside(const fs::path& path) {
  for (const char* extension : {".prj", ".PRJ"}) {
    const fs::path prj = fs::path(path).replace_extension(extension);
    if (std::error_code error; !fs::exists(prj, error) || fs::is_empty(prj, error)) continue;
    TextTable text(prj);
    if (text.bytes() > 1 << 20) throw unreadable(prj, "a .prj is at most 1 MiB");
    std::vector<std::string> lines;
    while (text.next()) lines.emplace_back(text.line());
    if (lines.empty()) continue;
    if (auto crs = crs_of_prj(lines)) return crs;
    throw unreadable(prj, "it states no coordinate system", "correct it, or delete it");
  }
  return std::nullopt;
}

TextTable::TextTable(const fs::path& path) : file_(path) {
  if (file_.bytes() == 0) throw unreadable(path, "it is empty");
}

bool TextTable::next_line() {
  std::size_t end = start_;
  while (true) {
    while (end < buffer_.size() && buffer_[end] != '\n' && buffer_[end] != '\r') ++end;
    if (end < buffer_.size()) break;
    buffer_.erase(0, std::exchange(start_, 0));
    end = buffer_.size();
    if (end > kMaxLineBytes) throw unreadable(file_.name(), "a line is longer than the limit of 64 MiB");
    if (!file_.read_more(buffer_, kBytesAtOnce)) break;
    if (buffer_.find('\0', end) != std::string::npos) {
      throw unreadable(file_.name(), "it is not text in UTF-8, nor in UTF-16 with a byte-order mark",
                       "save it as UTF-8");
    }
  }
  if (start_ >= buffer_.size()) return false;
  line_ = std::string_view(buffer_).substr(start_, end - start_);
  const char ending = buffer_[end];
  if (!(after_return_ && line_.empty() && ending == '\n')) ++line_number_;
  after_return_ = ending == '\r';
  start_ = std::min(end + 1, buffer_.size());
  return true;
}

bool TextTable::next() {
  while (next_line()) {
    if (line_.starts_with("\xEF\xBB\xBF")) line_.remove_prefix(3);
    if (line_.find_first_not_of(" \t,;|\"\x1A") != std::string_view::npos) return true;
  }
  return false;
}

const TextTable::Fields& TextTable::fields(char separator) {
  fields_.clear();
  const bool spaced = separator == ' ';
  for (std::size_t start = 0, end = 0; start <= line_.size(); start = ++end) {
    for (bool quoted = false; end < line_.size(); ++end) {
      quoted ^= line_[end] == '"';
      if (!quoted && (spaced ? is_blank(line_[end]) : line_[end] == separator)) break;
    }
    if (spaced && end == start) continue;
    if (std::ssize(fields_) > 2 * kMaxFileSide) throw fault("there are too many values", "put a row on each line");
    std::string_view field = line_.substr(start, end - start);
    if (!spaced) field = trim(field);
    if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
      field = trim(field.substr(1, field.size() - 2));
    fields_.push_back(field);
  }
  return fields_;
}

std::optional<double> TextTable::number_in(std::string_view field) {
  std::string_view digits = field.substr(field.starts_with('+') ? 1 : 0);
  std::string pointed;
  if (const std::size_t comma = digits.find(','); comma != std::string_view::npos && comma + 1 < digits.size()) {
    pointed = digits;
    pointed[comma] = '.';
    digits = pointed;
  }
  double value = 0;
  const char* last = digits.data() + digits.size();
  if (const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
      error == std::errc() && end == last) {
    return value;
  }
  constexpr std::array<std::string_view, 9> kNothing = {"",     "na",     "n/a",     "#n/a",   "null",
                                                        "none", "nodata", "1.#qnan", "-1.#ind"};
  if (std::ranges::count(kNothing, lowercase(field)) > 0) return kVoid;
  return std::nullopt;
}

double TextTable::number(std::string_view field, double largest) {
  const std::optional<double> value = number_in(field);
  if (!value && first_line_not_utf8(field)) throw not_utf8(file_.name(), line_number_);
  if (!value) throw fault(quoted_field(field) + " is not a number", "write numbers plainly, as in -1234.5");
  const auto* mark = std::ranges::find_if(field, [](char c) { return c == '.' || c == ','; });
  if (mark == field.end() || std::isnan(*value)) return *value;
  if (mark_ != 0 && *mark != mark_) {
    throw fault(fmt::format("{} has a '{}' where earlier numbers have a '{}'", quoted_field(field), *mark, mark_),
                "use one decimal mark, and none for thousands");
  }
  mark_ = *mark;
  if (mark_ == ',') {
    if (first_comma_.empty()) first_comma_ = fmt::format("on line {}, {}", line_number_, quoted_field(field));
    comma_is_decimal_ |= !could_be_thousands(field, *value, largest);
  }
  return *value;
}

void TextTable::check_commas() const {
  if (mark_ != ',' || comma_is_decimal_) return;
  throw unreadable(file_.name(), first_comma_ + " may have a decimal comma or one for thousands",
                   "save it with decimal points, and no mark for thousands");
}

InputError TextTable::fault(const std::string& why, const std::string& hint) const {
  return unreadable(file_.name(), fmt::format("on line {}, {}", line_number_, why), hint);
}

std::string quoted_field(std::string_view field) {
  std::string text = "\"";
  for (const char c : field.substr(0, 40)) {
    text += c >= ' ' && c <= '~' ? std::string(1, c) : fmt::format("\\x{:02X}", std::uint8_t(c));
  }
  return text + '"';
}

std::unique_ptr<HeightmapReader> read_text_grid(const fs::path& path, File heights, HeightmapInfo info,
                                                const StatedUnits& stated) {
  std::optional<double> across = stated.across;
  std::optional<double> upward = stated.height;
  if (const std::optional<StatedCrs> crs = crs_beside(path)) {
    if (crs->in_degrees && across) {
      throw unreadable(path, "its header gives x and y as lengths, and its .prj as degrees", "correct one of the two");
    }
    info.crs = crs->wkt;
    info.in_degrees = crs->in_degrees;
    across = unit_of(across, crs->ground_unit);
    upward = unit_of(upward, crs->height_unit);
  }
  if (info.extent && across) info.extent = Extent{info.extent->origin * *across, info.extent->size * *across};
  if (!upward && !info.in_degrees && across.value_or(1) != 1) {
    info.ambiguities.push_back(
        is_nearly_same_unit(across.value_or(1), 0.3048)
            ? unknown_height_unit(path)
            : unknown_height_unit(path, "has coordinates that are not in metres, and states no unit for its heights"));
  }
  const double unit = upward.value_or(1);
  const double scale = stated.depths ? -unit : unit;
  info.converted = unit != 1;
  info.scaled = scale != 1;
  if (info.step) info.step = unit;
  return vet({read_floats(std::move(heights), std::move(info), scale), scale}, path);
}

}  // namespace esker
