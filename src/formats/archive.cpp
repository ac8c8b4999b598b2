#include "formats/archive.h"

#include <zlib.h>

#include <cstdlib>
#include <fstream>

#include "core/text.h"
#include "formats/gis.h"
#include "platform/file_state.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::error_code error;
    std::string name = fs::absolute(fs::temp_directory_path(error) / "esker-XXXXXX");
    if (error || mkdtemp(name.data()) == nullptr) {
      throw SystemError("cannot make a temporary folder", "set TMPDIR to a folder that can be written");
    }
    path_ = name;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { remove(); }

  const fs::path& path() const { return path_; }
  void remove() const {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

 private:
  fs::path path_;
};

// `fill` writes to the stream that it is given.
void write_file(const fs::path& path, const auto& fill) {
  std::ofstream out(path, std::ios::binary);
  fill(out);
  out.close();
  if (!out) throw SystemError("cannot unpack " + path.filename().string(), "set TMPDIR to a folder with more room");
}

void gunzip(const fs::path& path, std::ostream& out) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> in(gzdopen(duplicate_descriptor(File::open(path)), "rb"),
                                                         gzclose);
  if (!in) throw std::bad_alloc();
  std::vector<char> bytes(1 << 18);
  for (int count = 0; out && (count = gzread(in.get(), bytes.data(), unsigned(bytes.size()))) > 0;) {
    out.write(bytes.data(), count);
  }
  int status = Z_OK;
  gzerror(in.get(), &status);
  if (status != Z_OK) throw unreadable(path, "it is cut off or corrupt", "download it again");
}

std::string extension_of(const fs::path& path) { return lowercase(path.extension().string()); }

std::optional<fs::path> zip_holding(const fs::path& path) {
  for (fs::path above = path.parent_path(); above.has_relative_path(); above = above.parent_path()) {
    if (is_zip(above)) return above;
  }
  return {};
}

// Its messages name the packed file, not the copy.
class UnpackedReader final : public HeightmapReader {
 public:
  UnpackedReader(fs::path path, const std::optional<fs::path>& zip, const ReadOptions& options)
      : path_(std::move(path)), copy_(folder_.path() / (zip ? path_.filename() : path_.stem())) {
    if (zip) {
      unpack_from(*zip);
    } else {
      unpack_gzip();
    }
    renaming([&] { reader_ = open_heightmap(copy_, options); });
    info_ = reader_->info();
    for (std::string& warning : info_.warnings) warning = renamed(warning);
    for (Ambiguity& open : info_.ambiguities) open.cause = renamed(open.cause);
    // Open files outlive their names, so even a kill leaves nothing. But GDAL opens a grid's tiles as it needs them.
    if (!is_arcinfo()) folder_.remove();
  }

  const HeightmapInfo& info() const override { return info_; }
  void read(View out) const override {
    renaming([&] { reader_->read(out); });
  }

 private:
  bool is_arcinfo() const { return extension_of(path_) == ".adf"; }

  void unpack_from(const fs::path& zip) const {
    const std::string family = lowercase(path_.stem().string()) + '.';
    const fs::path wanted = path_.lexically_relative(zip).lexically_normal();
    bool found = false;
    for (const std::string& name : names_in_zip(zip)) {
      const fs::path member = fs::path(name).lexically_normal();
      const bool related = is_arcinfo() || lowercase(member.filename().string()).starts_with(family);
      found |= member == wanted;
      if (member != wanted && !(related && member.parent_path() == wanted.parent_path())) continue;
      write_file(folder_.path() / member.filename(), [&](std::ostream& out) { unzip(zip, name, out); });
    }
    if (!found) throw unreadable(path_, "the zip holds no such file");
  }

  void unpack_gzip() const {
    write_file(copy_, [&](std::ostream& out) { gunzip(path_, out); });
    const auto bring = [&](const fs::path& name) {
      const fs::path beside = fs::absolute(path_.parent_path() / name);
      if (std::error_code error; fs::exists(beside, error)) fs::create_symlink(beside, folder_.path() / name, error);
    };
    for (const char* ending : {".json", ".aux.xml", ".hdr"}) bring(copy_.filename() += ending);
    for (const char* extension : {".prj", ".PRJ", ".hdr", ".HDR", ".tfw", ".pgw", ".wld", ".lbl", ".LBL"}) {
      bring(copy_.filename().replace_extension(extension));
    }
  }

  std::string renamed(std::string text) const {
    const std::string folder = (folder_.path() / "").string();
    const std::string shown = (path_.parent_path() / "").string();
    const std::string name = copy_.filename().string();
    for (std::size_t at = 0; (at = text.find(folder, at)) != std::string::npos; at += shown.size()) {
      const std::size_t end = at + folder.size() + name.size();
      if (text.compare(at + folder.size(), name.size(), name) == 0 && text[end] != '.') {
        text.replace(at, end - at, path_.string());
      } else {
        text.replace(at, folder.size(), shown);
      }
    }
    return text;
  }

  void renaming(const auto& action) const {
    try {
      action();
    } catch (const InputError& error) {
      throw InputError(renamed(error.cause()), {renamed(error.hint().text), error.hint().key, error.hint().choices});
    }
  }

  TemporaryFolder folder_;
  fs::path path_;
  fs::path copy_;
  std::unique_ptr<HeightmapReader> reader_;
  HeightmapInfo info_;
};

}  // namespace

bool is_zip(const fs::path& path) {
  std::error_code error;
  return extension_of(path) == ".zip" && fs::is_regular_file(path, error);
}

std::vector<fs::path> files_in_zip(const fs::path& zip) {
  std::vector<fs::path> files;
  for (const std::string& name : names_in_zip(zip)) {
    const fs::path member = fs::path(name).lexically_normal();
    if (member.is_relative() && *member.begin() != "..") files.push_back(zip / member);
  }
  return files;
}

std::unique_ptr<HeightmapReader> open_packed(const fs::path& path, const ReadOptions& options) {
  const std::optional<fs::path> zip = zip_holding(path);
  // One wrapping only: an archive can be made to hold itself.
  const std::string inner = extension_of(zip ? path : path.stem());
  if (!zip && extension_of(path) != ".gz") return nullptr;
  if (inner == ".tar" || inner == ".gz" || inner == ".zip") throw unreadable(path, "it is an archive", "unpack it");
  return std::make_unique<UnpackedReader>(path, zip, options);
}

}  // namespace esker
