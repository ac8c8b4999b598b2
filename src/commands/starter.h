// What `esker new` writes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace esker::api {

// Sorted, without their extension.
std::vector<std::string> example_names();

struct Starter {
  std::vector<std::filesystem::path> files;    // Those written, the recipe first.
  std::vector<std::filesystem::path> lacking;  // Files that the recipe reads, which neither esker nor this system has.
};

// Copies an example, and beside it the files that it reads; with no example, writes a starting recipe. An empty
// `output` is EXAMPLE.toml or terrain.toml. Throws the engine's InputError, before it writes, rather than replace a
// file.
Starter write_starter(const std::string& example, std::filesystem::path output);

}  // namespace esker::api
