#include "formats/decoded.h"

#include <fmt/format.h>

#include "formats/sentinels.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

class VettedReader final : public HeightmapReader {
 public:
  VettedReader(Decoded file, const fs::path& path)
      : file_(std::move(file)),
        info_(file_.reader->info()),
        sentinels_(*file_.reader, file_.scale, file_.offset, file_.may_mark_voids) {
    info_.scale = file_.scale;
    info_.offset = file_.offset;
    for (const double stored : sentinels_.found())
      info_.warnings.push_back(path.string() + undeclared_void_text(stored));
    const Range heights = sentinels_.heights();
    judge_heights(heights, path);
    if (!info_.extent || !info_.crs.empty() || file_.placed_in_metres) return;
    if (info_.in_degrees) {
      put_in_degrees(info_);
    } else {
      judge_place(*info_.extent, heights, path.string());
    }
  }

  const HeightmapInfo& info() const override { return info_; }

  void read(View out) const override {
    file_.reader->read(out);
    sentinels_.remove_from(out);
  }

 private:
  void judge_heights(Range heights, const fs::path& path) {
    const std::string name = path.string();
    if (file_.from_colours && (heights.low < -12'000 || heights.high > 25'000)) {
      const std::string gives = fmt::format("gives heights of {:.6g} to {:.6g} m", heights.low, heights.high);
      // Each encoding read as the other puts sea level past one of these.
      if (heights.high < -30'000 || heights.low > 500'000) {
        throw unreadable(path, "its \"encoding\" " + gives, R"(change "terrain-rgb" to "terrarium", or the reverse)");
      }
      info_.warnings.push_back(fmt::format(R"({} {}: its "encoding" may be another)", name, gives));
    }
    if (const std::optional<double> marker = sentinels_.smeared()) {
      info_.ambiguities.push_back(
          {"units",
           fmt::format("{} falls to {:.6g} m beside voids of {:.6g}, as if they were blended into its heights", name,
                       heights.low, *marker),
           fmt::format("resample its source again, as with gdalwarp -srcnodata {:.9g}; or if they are true, {}",
                       *marker, key_hint("units", {R"("m")", R"("ft")", R"("cm")"}))});
    }
    constexpr double kOvershoot = 0.05;  // Filters leave a little.
    info_.normalised = !info_.step && !info_.scaled && !file_.states_unit && heights.low >= -kOvershoot &&
                       heights.high <= 1 + kOvershoot;
    if (info_.normalised && !info_.extent && heights.span() > 0) {
      info_.ambiguities.push_back({"range", name + " holds values of 0 to 1, which are taken as metres",
                                   key_hint("range", {"[0,1000]"}), false});
    }
  }

  void judge_place(const Extent& extent, Range heights, const std::string& name) {
    const auto& [origin, size] = extent;
    const double cell = std::max(size.x / double(std::max<Index>(info_.columns - 1, 1)),
                                 size.y / double(std::max<Index>(info_.rows - 1, 1)));
    const bool on_globe = origin.x >= -180 - cell && origin.x + size.x <= 360 + cell && origin.y >= -90 - cell &&
                          origin.y + size.y <= 90 + cell;
    if (!on_globe || cell == 0) return;
    const double relief = heights.empty() ? 0 : heights.span() / extent.longer_side();
    const bool spike = relief > 10;  // If it were in metres.
    const bool from_zero = std::abs(origin.x) <= cell && std::abs(origin.y) <= cell;
    const bool global = size.x + cell >= 359.9 && size.y + cell >= 179.9 && cell <= 5;
    const bool fine = cell < 0.05 && !from_zero;
    constexpr std::array kUsualCells{1.0 / 9, 1.0 / 3, 1.0,  1.5, 2.0,
                                     3.0,     7.5,     15.0, 30.0};  // Of surveys, in arc seconds.
    const bool centred = length(extent.center()) <= cell;
    const bool in_arc_seconds = !centred && std::ranges::any_of(kUsualCells, [&](double usual) {
      return std::abs(cell * 3600 / usual - 1) < 1e-4;
    });
    const std::string cause = name + " states no coordinate system";
    if ((spike && (fine || global)) || (fine && in_arc_seconds)) {
      put_in_degrees(info_);
      info_.ambiguities.push_back({"coordinates", cause + ", and its coordinates are taken as degrees of WGS84",
                                   key_hint("coordinates", {R"("degrees")", R"("m")"}), false});
    } else if (fine || global || (spike && cell < 1)) {
      const bool likely = relief > 1 && !from_zero;
      info_.ambiguities.push_back({"coordinates",
                                   fmt::format("{}, and its cells of {:.6g} may be degrees{}", cause, cell,
                                               likely ? "" : ", but are taken as metres"),
                                   key_hint("coordinates", {R"("degrees")", R"("m")"}), likely});
    }
  }

  Decoded file_;
  HeightmapInfo info_;
  Sentinels sentinels_;
};

}  // namespace

std::unique_ptr<HeightmapReader> vet(Decoded file, const fs::path& path) {
  return std::make_unique<VettedReader>(std::move(file), path);
}

}  // namespace esker
