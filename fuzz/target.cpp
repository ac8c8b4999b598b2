#include "target.h"

#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "core/parallel.h"

namespace esker::fuzz {
namespace {

namespace fs = std::filesystem;

struct TemporaryFolder {
  fs::path path;

  TemporaryFolder() {
    std::string name = fs::temp_directory_path() / "esker-fuzz-XXXXXX";
    require(mkdtemp(name.data()) != nullptr, "a temporary folder can be made");
    path = fs::canonical(name);
    setenv("TMPDIR", path.c_str(), 1);  // For the readers' own temporary files.
  }
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
};

}  // namespace

bool run(const Target& target, const std::string& input) {
  try {
    with_threads(1, [&] { target.run(input); });
    return true;
  } catch (const InputError& error) {
    require(!error.cause().empty(), "a refusal names its cause");
    return false;
  }
}

void require(bool holds, const std::string& fact) {
  if (holds) return;
  std::fprintf(stderr, "This does not hold: %s\n", fact.c_str());
  std::abort();
}

fs::path scratch(const std::string& name) {
  static const TemporaryFolder folder;
  create_directories(folder.path / name);
  return folder.path / name;
}

void write_file(const fs::path& path, std::string_view bytes) {
  fs::remove(path);  // Some file systems flush a file that is truncated and written again.
  std::ofstream file(path, std::ios::binary);
  require(bool(file << bytes << std::flush), path.string() + " can be written");
}

std::string read_file(const fs::path& path) {
  std::string bytes(file_size(path), '\0');
  require(bool(std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))), "a file can be read");
  return bytes;
}

std::string take_until(std::string& text, char separator) {
  std::string head = text.substr(0, text.find(separator));
  text.erase(0, head.size() + 1);
  return head;
}

std::string replaced(std::string text, std::string_view word, const std::string& with) {
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + with.size())) {
    text.replace(at, word.size(), with);
  }
  return text;
}

}  // namespace esker::fuzz
