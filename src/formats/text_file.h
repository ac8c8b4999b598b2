// Text as users save it: UTF-8, or UTF-16 that starts with its byte-order mark. No other encoding is guessed.
#pragma once

#include <bit>
#include <optional>

#include "platform/file.h"

namespace esker {

// Gives a file as UTF-8. Only UTF-16 is checked and loses its mark; other bytes pass as they are.
class TextFile {
 public:
  explicit TextFile(const std::filesystem::path& path);

  const std::filesystem::path& name() const { return file_.name(); }
  Index bytes() const { return size_; }  // As stored.
  bool is_utf16() const { return utf16_.has_value(); }

  // Appends what about `most` more of the stored bytes hold. False if none were left.
  bool read_more(std::string& text, Index most);
  std::string read_rest();

 private:
  File file_;
  Index size_;
  Index offset_ = 0;
  std::optional<std::endian> utf16_;
};

// The number of the first line that is not valid UTF-8.
std::optional<Index> first_line_not_utf8(std::string_view text);

inline InputError not_utf8(const std::filesystem::path& path, Index line) {
  return unreadable(path, "line " + std::to_string(line) + " is not UTF-8; it may be Windows-1252",
                    "save the file as UTF-8");
}

}  // namespace esker
