// Files for tests.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace esker::test {

// An empty folder that goes when the test ends.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  std::filesystem::path write(const std::string& name, const std::string& bytes) const;
  // Sorted, hidden files included.
  std::vector<std::string> names() const;

 private:
  std::filesystem::path path_;
};

std::string bytes_of(const std::filesystem::path& path);

// A file or folder of the repository.
std::filesystem::path source_file(const std::string& name);

// The program under test.
std::filesystem::path program_file();

// A file of real-world test data, which is kept outside the repository: under $ESKER_TEST_DATA. Tests skip without it.
std::filesystem::path real_data(const std::string& name);

struct Finished {
  int status = 0;
  std::string out;
  std::string err;
};

// Runs a shell command in `folder`.
Finished shell(const TempFolder& folder, const std::string& command);

}  // namespace esker::test
