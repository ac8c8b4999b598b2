// What the readers of lines and polygons share: opening a file, and tying its coordinates to the world's.
#pragma once

#include <cpl_http.h>
#include <cpl_json.h>
#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include "formats/gdal/module.h"

namespace esker::gdal {

using Transform = std::unique_ptr<OGRCoordinateTransformation>;

// While it lives, GDAL fetches nothing on this thread. A GeoJSON file may give its coordinate system as a link.
class Offline {
 public:
  Offline() {
    const auto refuse = [](const char* /*url*/, CSLConstList /*options*/, GDALProgressFunc /*progress*/,
                           void* /*progress_data*/, CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/, void* self) {
      static_cast<Offline*>(self)->asked_ = true;
      auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
      result->nStatus = 1;
      return result;
    };
    CPLHTTPPushFetchCallback(refuse, this);
  }
  Offline(const Offline&) = delete;
  Offline& operator=(const Offline&) = delete;
  ~Offline() { CPLHTTPPopFetchCallback(); }

  bool asked() const { return asked_; }

 private:
  bool asked_ = false;
};

// A text under a path that GDAL can open, with the file name of `path`, after which a layer is named.
class InMemory {
 public:
  InMemory(const std::string& text, const std::filesystem::path& path)
      : path_(fmt::format("/vsimem/{}/{}", fmt::ptr(this), path.filename().string())) {
    // GDAL only reads it.
    auto* bytes = reinterpret_cast<GByte*>(const_cast<char*>(text.data()));  // NOLINT(*-const-cast)
    VSIFCloseL(VSIFileFromMemBuffer(path_.c_str(), bytes, text.size(), FALSE));
  }
  InMemory(const InMemory&) = delete;
  InMemory& operator=(const InMemory&) = delete;
  ~InMemory() { VSIRmdirRecursive(std::filesystem::path(path_).parent_path().c_str()); }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// GDAL keeps a GeoJSON file's own text, which tells what it dropped in silence. Empty for other formats.
CPLJSONObject parsed(const char* native);

class VectorFile {
 protected:
  // `conversion` is empty if the recipe can state a coordinate system, and any format will do. Otherwise the file must
  // be GeoJSON, and this is the remedy for any other.
  VectorFile(const FootprintRequest& request, std::string conversion);

  const std::string& path() const { return request_.path.text; }
  GDALDataset& dataset() const { return *GDALDataset::FromHandle(dataset_.get()); }
  std::string_view driver() const { return dataset().GetDriverName(); }
  // Null if there is nothing to do.
  Transform choose_transform(OGRLayer& layer) const;

  OGRFeatureUniquePtr next(auto fetch) {
    const Messages messages;
    OGRFeatureUniquePtr feature(fetch());
    // GeoJSON was parsed whole on opening, so there a failure is one feature's. OSM is parsed ahead of its features.
    lost_ = messages.failed() && (!feature || feature->GetGeometryRef() == nullptr || driver() == "OSM");
    if (lost_ && !(feature && driver() == "GeoJSON")) throw damaged(messages);
    return feature;
  }

  const FootprintRequest& request_;
  std::optional<InMemory> copy_;
  bool lost_ = false;  // The last feature's geometry.

 private:
  // No driver takes an absolute path for a connection string.
  std::string opened_path() const { return copy_ ? copy_->path() : std::filesystem::absolute(path()).string(); }
  std::string remedy(const char* with_crs) const;
  InputError damaged(const Messages& messages) const;
  InputError mistyped(GIntBig feature) const;
  void open();
  void refuse_mistyped_features() const;
  std::optional<OGRSpatialReference> source_crs(OGRLayer& layer) const;
  OGRSpatialReference ground_crs(const OGRSpatialReference& source) const;

  std::string conversion_;
  Messages unprinted_;
  Offline offline_;
  Dataset dataset_;
  bool unknown_crs_ = false;
};

}  // namespace esker::gdal
