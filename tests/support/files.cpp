#include "support/files.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace esker::test {

namespace fs = std::filesystem;

TempFolder::TempFolder() {
  std::string pattern = fs::temp_directory_path() / "esker-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempFolder::write(const std::string& name, const std::string& bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

std::vector<std::string> TempFolder::names() const {
  std::vector<std::string> found;
  for (const auto& entry : fs::directory_iterator(path_)) found.push_back(entry.path().filename());
  std::ranges::sort(found);
  return found;
}

std::string bytes_of(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

fs::path source_file(const std::string& name) { return fs::path(ESKER_SOURCE_DIR) / name; }

fs::path program_file() { return ESKER_PROGRAM; }

fs::path real_data(const std::string& name) {
  const char* folder = std::getenv("ESKER_TEST_DATA");
  return fs::path(folder != nullptr ? folder : ESKER_SOURCE_DIR "/../shared") / name;
}

Finished shell(const TempFolder& folder, const std::string& command) {
  const TempFolder streams;
  const std::string line = "cd '" + folder.path().string() + "' && { " + command + "\n} >'" +
                           (streams / "out").string() + "' 2>'" + (streams / "err").string() + "'";
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, bytes_of(streams / "out"), bytes_of(streams / "err")};
}

}  // namespace esker::test
