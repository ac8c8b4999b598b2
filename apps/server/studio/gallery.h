// Where a new recipe starts: an example, a heightmap, or plain hills.
#pragma once

#include "core/progress.h"
#include "server/studio/folder.h"

namespace esker::server::studio {

struct Example {
  std::string name;
  std::string summary;  // Its first comment.
  bool planet = false;
};

// Safe from many threads.
class Gallery {
 public:
  explicit Gallery(std::filesystem::path examples);

  const std::vector<Example>& examples() const { return examples_; }
  // A PNG, drawn once.
  std::string picture(const std::string& name, const Progress& progress);
  // Copies an example and the files that it names.
  RecipeFile start(const std::string& name, Folder& folder) const;

 private:
  struct Picture {
    std::mutex drawing;
    std::string png;
  };

  std::filesystem::path file_of(const std::string& name) const;

  std::filesystem::path root_;
  std::vector<Example> examples_;
  std::map<std::string, Picture> pictures_;
};

// Writes a recipe that imports a heightmap of the folder.
RecipeFile start_from_heightmap(const std::string& path, Folder& folder);

// The recipe that `esker studio NAME` opens, where `name` is a file of the folder. It is made if it is missing.
std::string recipe_for(const std::string& name, Folder& folder);

}  // namespace esker::server::studio
