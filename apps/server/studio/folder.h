// The one folder that the studio may read and write.
#pragma once

#include <array>
#include <map>
#include <mutex>

#include "core/hash.h"
#include "recipe/toml_reader.h"

namespace esker::server::studio {

inline constexpr std::size_t kMostRecipeBytes = std::size_t(4) << 20;  // As much as any recipe may have.
inline constexpr std::size_t kMostUploadBytes = std::size_t(256) << 20;

// How the files that describe a heightmap end. The first two follow its whole name, and the rest replace its extension.
inline constexpr std::array kCompanionEndings{".json", ".aux.xml", ".prj",  ".hdr", ".lbl", ".xml",
                                              ".tfw",  ".pgw",     ".pngw", ".jgw", ".wld"};

struct RecipeFile {
  std::string path;
  std::string text;
  std::string revision;
};

struct Listing {
  std::vector<std::string> recipes;
  std::vector<std::string> heightmaps;
  std::vector<std::string> footprints;
};

// The values of the keys that name files, as they were written.
std::vector<Value> files_in(const Document& document);

// Paths that are strings come from a page, and start at the folder. Safe from many threads.
class Folder {
 public:
  explicit Folder(const std::filesystem::path& root);

  const std::filesystem::path& root() const { return root_; }
  // Throws a Refusal unless `path` stays inside, links and all, and has no hidden part. The file need not exist.
  std::filesystem::path locate(const std::string& path) const;
  std::filesystem::path locate_recipe(const std::string& path) const;
  // The same for the output of a build, and the files that it may write beside or below it.
  std::filesystem::path locate_output(const std::string& path) const;
  // Every file that loading `document` from `folder` may read, through other recipes too. Throws if one is outside.
  std::vector<std::filesystem::path> inputs_of(const Document& document, const std::filesystem::path& folder) const;

  Listing list() const;
  RecipeFile read(const std::string& path) const;
  // None if there is no such file.
  std::optional<std::string> revision(const std::string& path) const;
  // Whole or not at all, and only if the file on disk still has the revision that was `edited`.
  RecipeFile save(const std::string& path, const std::string& text, const std::optional<std::string>& edited);
  // Writes a file without replacing any, and returns its path: `path`, or else that with a number. If `share`, a file
  // that has these very bytes will do. `sidecar` goes beside it, unless empty.
  std::string add(const std::string& path, const std::string& bytes, bool share, const std::string& sidecar = "");
  // The same for a recipe, which is then never withdrawn.
  std::string add_recipe(const std::string& path, const std::string& text);
  // Adds a heightmap, or a companion of one that is there.
  std::string upload(const std::string& path, const std::string& bytes);
  // Removes a file that `add` or `upload` made, unless it has since been changed or shared. Leaves any other.
  void withdraw(const std::string& path);

 private:
  void create(const std::filesystem::path& file, const std::string& bytes);
  bool holds(const std::filesystem::path& path) const;
  void add_input(const std::filesystem::path& file, const Value& name,
                 std::vector<std::filesystem::path>& inputs) const;

  std::filesystem::path root_;
  std::mutex writing_;
  std::map<std::filesystem::path, Hash> created_;  // What may be withdrawn, with a hash of its bytes.
};

std::string bytes_in(const std::filesystem::path& file);

}  // namespace esker::server::studio
