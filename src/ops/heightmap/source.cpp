#include "ops/heightmap/source.h"

#include <fmt/format.h>

#include <array>
#include <mutex>
#include <utility>

#include "core/rows.h"
#include "engine/recipe.h"
#include "ops/heightmap/files.h"
#include "ops/heightmap/repairs.h"

namespace esker::ops {

// Fills voids, and counts them only when asked, and only if it has met one.
class VoidTally final : public HeightmapReader {
 public:
  VoidTally(std::shared_ptr<const HeightmapReader> file, const std::string& name)
      : file_(std::make_shared<Watched>(std::move(file))), filled_(with_voids_filled(file_, name)) {}

  const HeightmapInfo& info() const override { return filled_->info(); }

  void read(View out) const override {
    filled_->read(out);
    const std::scoped_lock lock(mutex_);
    read_ = enclosing(read_, out.window);
  }

  Index count() const {
    const std::scoped_lock lock(mutex_);
    return file_->met_void ? count_voids(*file_, read_) : 0;
  }

 private:
  struct Watched final : HeightmapReader {
    explicit Watched(std::shared_ptr<const HeightmapReader> reader) : file(std::move(reader)) {}
    const HeightmapInfo& info() const override { return file->info(); }
    void read(View out) const override {
      file->read(out);
      if (!met_void && statistics_of(out).voids > 0) met_void = true;
    }

    std::shared_ptr<const HeightmapReader> file;
    mutable std::atomic<bool> met_void = false;
  };

  std::shared_ptr<const Watched> file_;
  std::shared_ptr<const HeightmapReader> filled_;
  mutable std::mutex mutex_;
  mutable Window read_;
};

namespace {

constexpr std::string_view kSlotPrefix{"\0source:", 8};  // No path has a zero byte.

// An error that is one key's fault.
struct KeyError : InputError {
  KeyError(const char* at_fault, const std::string& cause, const std::string& hint)
      : InputError(cause, hint), key(at_fault) {}
  const char* key;
};

bool settles(const SourceKeys& keys, const HeightmapInfo& info, const std::string& key) {
  if (key == "units") return keys.units || keys.range;
  if (key == "range") return keys.units || keys.range || !keys.as_heights;
  if (key == "encoding") return keys.reading.encoding != ReadOptions::Encoding::none;
  // A planet takes such a file to be in degrees.
  if (key == "coordinates") {
    return keys.coordinates != SourceKeys::Coordinates::automatic || (keys.on_globe && !info.in_degrees);
  }
  return false;
}

void apply_coordinates(HeightmapInfo& info, const std::string& name, SourceKeys::Coordinates coordinates) {
  if (coordinates == SourceKeys::Coordinates::automatic) return;
  const bool degrees = coordinates == SourceKeys::Coordinates::degrees;
  if (!info.crs.empty() && std::ranges::count(info.ambiguities, "coordinates", &Ambiguity::key) == 0) {
    if (degrees == info.in_degrees) return;
    throw KeyError("coordinates", name + " states its own coordinate system", "remove \"coordinates\"");
  }
  info.crs.clear();
  info.in_degrees = false;
  if (!degrees) return;
  if (!info.extent || info.extent->origin.y < -91 || info.extent->origin.y + info.extent->size.y > 91) {
    throw KeyError("coordinates", name + " has no coordinates that could be degrees", "remove \"coordinates\"");
  }
  put_in_degrees(info);
}

// What the keys leave open becomes an error or a warning.
void settle(HeightmapInfo& info, const SourceKeys& keys) {
  for (const Ambiguity& open : std::exchange(info.ambiguities, {})) {
    if (settles(keys, info, open.key)) continue;
    if (open.fatal && keys.as_heights) throw InputError(open.cause, {open.hint, open.key});
    info.warnings.push_back(open.cause + ": " + open.hint);
  }
}

class InMetres final : public HeightmapReader {
 public:
  InMetres(std::shared_ptr<const HeightmapReader> file, const std::string& name, const SourceKeys& keys)
      : file_(std::move(file)), info_(file_->info()) {
    static constexpr double kLargest = std::numeric_limits<float>::max();
    const SourceKeys::Units units = keys.units.value_or(SourceKeys::Units::m);
    apply_coordinates(info_, name, keys.coordinates);
    settle(info_, keys);
    if (units != SourceKeys::Units::m && info_.converted) {
      throw KeyError("units",
                     fmt::format("{} states its own unit, so its heights are already converted to metres", name),
                     "remove \"units\"");
    }
    if (keys.nodata && info_.scaled && info_.scale == 1 && info_.offset == 0) {
      throw KeyError("nodata",
                     fmt::format("{} is scaled as it is read, so \"nodata\" cannot find a stored value", name),
                     R"(remove "nodata", or give "range" in place of a sidecar)");
    }
    if (keys.smooth && !info_.step) {
      throw KeyError("smooth", fmt::format("{} is not stored as whole codes, so it has no steps to smooth", name),
                     "remove \"smooth\", or add a blur layer");
    }
    if (keys.nodata) {
      const auto narrow = [](double value) { return float(std::clamp(value, -kLargest, kLargest)); };
      marker_ = narrow(narrow(*keys.nodata) * info_.scale + info_.offset);
      std::erase(info_.warnings, name + undeclared_void_text(narrow(*keys.nodata)));
    }
    scale_ = metres_in(units);
    if (keys.range) {
      if (!info_.unscaled_codes && !info_.normalised) {
        throw KeyError("range", fmt::format("{} already gives its heights in metres", name),
                       "remove \"range\"; to rescale them, add a remap layer");
      }
      const Range codes = info_.unscaled_codes.value_or(Range{0, 1});
      scale_ = keys.range->span() / codes.span();
      offset_ = keys.range->low - codes.low * scale_;
    }
    if (info_.step) *info_.step *= scale_;
  }

  const HeightmapInfo& info() const override { return info_; }

  void read(View out) const override {
    file_->read(out);
    if (scale_ == 1 && offset_ == 0 && std::isnan(marker_)) return;
    for (Index r = 0; r < out.height(); ++r) {
      for (float& sample : std::span(out.row(r), out.width())) {
        sample = sample == marker_ ? kVoid : float(sample * scale_ + offset_);
      }
    }
  }

 private:
  std::shared_ptr<const HeightmapReader> file_;
  HeightmapInfo info_;
  float marker_ = kVoid;
  double scale_ = 1;
  double offset_ = 0;
};

auto blaming_keys(const Setting& setting, const auto& open) {
  decltype(open()) opened;
  try {
    opened = open();
  } catch (const KeyError& error) {
    setting.fail(error.key, error.cause(), error.hint());
  } catch (const InputError& error) {
    setting.fail("path", error.cause(), error.hint());
  }
  return opened;
}

OpenedFiles open_files(const SourceKeys& keys, const Setting& setting) {
  // An array in memory waits under its path.
  const std::shared_ptr<void>& array = setting.open_file(keys.path.front());
  if (!array) return file_support().open(keys);
  if (keys.reading != ReadOptions{}) throw InputError("an array takes no key about how a file is stored", "remove it");
  return {in_metres(std::static_pointer_cast<HeightmapReader>(array), keys.shown(), keys)};
}

Source make_source(const SourceKeys& keys, const Setting& setting) {
  const OpenedFiles opened = open_files(keys, setting);
  Source source{keys.shown(), opened.heights};
  const HeightmapInfo info = source.heights->info();
  if (std::min(info.columns, info.rows) < 2) {
    throw InputError(fmt::format("{} is one sample wide", source.name), "a heightmap needs at least 2 x 2");
  }
  source.tiled = opened.tiled;
  if (keys.smooth) {
    if (!info.step)
      throw KeyError("smooth", "the files differ in their grids or steps", "give each kind its own layer");
    source.heights = with_steps_smoothed(std::const_pointer_cast<HeightmapReader>(source.heights));
  }
  source.unfilled = source.heights;
  if (keys.voids == SourceKeys::Voids::fill) {
    source.heights = source.tally = std::make_shared<VoidTally>(source.heights, source.name);
  }
  return source;
}

}  // namespace

double metres_in(SourceKeys::Units units) { return std::array{1.0, 0.3048, 0.01}.at(std::size_t(units)); }

std::shared_ptr<const HeightmapReader> in_metres(std::shared_ptr<const HeightmapReader> file, const std::string& name,
                                                 const SourceKeys& keys) {
  return std::make_shared<InMetres>(std::move(file), name, keys);
}

std::string SourceKeys::shown() const {
  return path.size() == 1 ? path.front() : fmt::format("{} with {} more", path.front(), path.size() - 1);
}

std::string SourceKeys::slot() const {
  const auto stated = [](const auto& value) { return value ? Index(*value) : -1; };
  const Range ends = range.value_or(Range{});
  std::string text;
  for (const std::string& file : path) text += file + '\0';
  return text + fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {}", ends.low, ends.high, stated(units),
                            nodata.value_or(kVoid), int(voids), smooth, as_heights, int(coordinates), on_globe,
                            int(reading.encoding), stated(reading.columns), stated(reading.rows),
                            stated(reading.sample_type), stated(reading.byte_order), stated(reading.band),
                            reading.variable);
}

SourceKeys ReadingKeys::added_to(SourceKeys keys, const Setting& setting) const {
  if (setting.given("units")) keys.units = units;
  keys.nodata = nodata;
  keys.reading.encoding = encoding;
  keys.reading.variable = variable;
  keys.reading.band = band;
  keys.coordinates = coordinates;
  keys.as_heights = !setting.in_field;
  keys.on_globe = setting.planet && !setting.given("at");
  return keys;
}

std::shared_ptr<const Source> open_source(const SourceKeys& keys, const Setting& setting) {
  std::shared_ptr<void>& slot = setting.open_file(std::string(kSlotPrefix) + keys.slot());
  if (!slot) slot = blaming_keys(setting, [&] { return std::make_shared<Source>(make_source(keys, setting)); });
  return std::static_pointer_cast<const Source>(slot);
}

std::shared_ptr<const HeightmapReader> open_in_metres(const SourceKeys& keys, const Setting& setting) {
  return blaming_keys(setting, [&] { return open_files(keys, setting).heights; });
}

std::vector<SourceReport> report_sources(const Recipe& recipe) {
  std::vector<SourceReport> reports;
  for (const auto& [slot, held] : recipe.open_files) {
    if (!held || !slot.starts_with(kSlotPrefix)) continue;
    const Source& source = *static_cast<const Source*>(held.get());
    reports.push_back({source.name, source.heights->info().crs, source.tally ? source.tally->count() : 0});
  }
  return reports;
}

}  // namespace esker::ops
