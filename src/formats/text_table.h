// What the readers of .asc and .xyz share: lines, fields, numbers, and the .prj beside the file.
#pragma once

#include "formats/decoded.h"
#include "formats/text_file.h"

namespace esker {

// A text of numbers, a line at a time.
class TextTable {
 public:
  using Fields = std::vector<std::string_view>;

  explicit TextTable(const std::filesystem::path& path);

  // Goes to the next line that holds more than separators; false at the end. Lines end in LF, CRLF or CR.
  bool next();
  std::string_view line() const { return line_; }
  Index line_number() const { return line_number_; }
  Index bytes() const { return file_.bytes(); }

  // The line's fields without their quotes, valid until the next call. A space stands for any run of spaces and tabs.
  const Fields& fields(char separator);

  // Takes a decimal point or comma. NaN for a blank and for words such as "NA"; none for other text.
  static std::optional<double> number_in(std::string_view field);
  // The same, but other text is an error, as is a second kind of decimal mark. No value can exceed `largest`.
  double number(std::string_view field, double largest);
  // Throws if every comma that `number` met could as well part thousands.
  void check_commas() const;

  InputError fault(const std::string& why, const std::string& hint = "") const;

 private:
  bool next_line();

  TextFile file_;
  std::string buffer_;
  std::size_t start_ = 0;  // Of what is unread in the buffer.
  bool after_return_ = false;
  std::string_view line_;
  Index line_number_ = 0;
  Fields fields_;
  char mark_ = 0;
  bool comma_is_decimal_ = false;
  std::string first_comma_;  // Where it is, for a message.
};

// A field as a message may show it.
std::string quoted_field(std::string_view field);

inline constexpr double kLargestHeight = 12'000;  // For telling 1,234 from 537,360.

inline float height_or_void(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max() ? float(value) : kVoid;
}

// That of the .prj beside a file, if it has one.
std::optional<StatedCrs> crs_beside(const std::filesystem::path& path);

// What a text's own header says of its numbers.
struct StatedUnits {
  std::optional<double> across;  // Metres.
  std::optional<double> height;
  bool depths = false;  // They are positive down.
};

// The reader of a text's `heights`, laid out as .r32, in the place of any .prj beside it. That also gives the units
// that are not `stated`.
std::unique_ptr<HeightmapReader> read_text_grid(const std::filesystem::path& path, File heights, HeightmapInfo info,
                                                const StatedUnits& stated = {});

}  // namespace esker
