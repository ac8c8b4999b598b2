// An empty folder in which a topic runs the program.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <string>

namespace esker::bench {

class TempFolder {
 public:
  TempFolder() { std::filesystem::create_directory(path_); }
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_ = std::filesystem::temp_directory_path() / ("esker-bench-" + std::to_string(getpid()));
};

}  // namespace esker::bench
