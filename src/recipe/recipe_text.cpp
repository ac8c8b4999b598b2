// A recipe's file as text: UTF-8, or UTF-16 that starts with its byte-order mark.
#include <fstream>

#include "recipe/document.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

InputError unreadable(const fs::path& path, const std::string& why, const std::string& hint = "") {
  return InputError("cannot read " + path.string() + ": " + why, hint);
}

std::string from_utf16(const std::string& bytes, bool big_endian, const fs::path& path) {
  std::u16string units;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    units +=
        char16_t(std::uint8_t(bytes[i + (big_endian ? 0 : 1)]) << 8 | std::uint8_t(bytes[i + (big_endian ? 1 : 0)]));
  }
  const auto damaged = [&] {
    return unreadable(path, "it starts as UTF-16 does, but is cut off or corrupt", "save it again, as UTF-8");
  };
  if (bytes.size() % 2 != 0) throw damaged();
  try {
    const std::u8string text = fs::path(units).u8string();  // The standard library's one conversion.
    return {text.begin(), text.end()};
  } catch (const std::system_error&) {
    throw damaged();
  }
}

}  // namespace

std::string read_recipe_text(const fs::path& path) {
  std::error_code error;
  const fs::file_status kind = fs::status(path, error);
  if (error) throw unreadable(path, error.message());
  if (!is_regular_file(kind)) throw unreadable(path, is_directory(kind) ? "it is a folder" : "it is not a file");
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) throw unreadable(path, std::generic_category().message(errno));
  const std::streamsize size = file.tellg();
  check_recipe_size(path.string(), size);
  std::string bytes(size, '\0');
  if (!file.seekg(0).read(bytes.data(), size)) throw unreadable(path, "it ends early");
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  return big_endian || bytes.starts_with("\xFF\xFE") ? from_utf16(bytes, big_endian, path) : bytes;
}

}  // namespace esker
