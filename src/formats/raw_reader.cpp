#include <fmt/format.h>

#include <set>

#include "core/text.h"
#include "formats/codes.h"
#include "formats/decoded.h"
#include "formats/raw.h"
#include "formats/sidecar.h"

namespace esker {
namespace {

namespace fs = std::filesystem;
using Type = ReadOptions::SampleType;
using Order = ReadOptions::ByteOrder;

static_assert(std::endian::native == std::endian::little);

struct TypeFacts {
  const char* name;
  Index bytes;
  Range codes;  // Empty for floats.
};

TypeFacts facts_of(Type type) {
  switch (type) {
    case Type::uint8: return {"uint8", 1, {0, 255}};
    case Type::uint16: return {"uint16", 2, {0, kTopCode}};
    case Type::int16: return {"int16", 2, {-32768, 32767}};
    default: return {"float32", 4, {}};
  }
}

std::optional<Type> type_by_name(const fs::path& path) {
  const std::string extension = lowercase(path.extension().string());
  if (extension == ".r8") return Type::uint8;
  if (extension == ".r16") return Type::uint16;
  if (extension == ".r32" || extension == ".f32") return Type::float32;
  return std::nullopt;
}

struct Storage {
  Type type = Type::float32;
  Order order = Order::little;
  Range range;      // The heights at the lowest and highest code; empty if codes read as stored.
  double unit = 1;  // Of floats, in metres.

  template <class Sample>
  void read_as(const File& file, Index first, std::span<float> out) const {
    std::vector<Sample> stored(out.size());
    const std::span bytes = std::as_writable_bytes(std::span(stored));
    file.read(first * Index(sizeof(Sample)), bytes);
    for (std::size_t i = 0; order == Order::big && i < bytes.size(); i += sizeof(Sample)) {
      std::ranges::reverse(bytes.subspan(i, sizeof(Sample)));
    }
    const Range codes = facts_of(type).codes;
    const Range heights = range.empty() ? codes : range;
    std::ranges::transform(stored, out.begin(), [&](Sample sample) {
      if constexpr (std::is_integral_v<Sample>) {
        return float(heights.low + heights.span() * (sample - codes.low) / codes.span());
      } else {
        return std::isfinite(sample) ? float(sample * unit) : kVoid;
      }
    });
  }

  void read(const File& file, Index first, std::span<float> out) const {
    switch (type) {
      case Type::uint8: return read_as<std::uint8_t>(file, first, out);
      case Type::uint16: return read_as<std::uint16_t>(file, first, out);
      case Type::int16: return read_as<std::int16_t>(file, first, out);
      default: return read_as<float>(file, first, out);
    }
  }
};

class RawReader final : public HeightmapReader {
 public:
  RawReader(File file, HeightmapInfo info, Storage storage)
      : file_(std::move(file)), info_(std::move(info)), storage_(storage) {
    const Range codes = facts_of(storage.type).codes;
    if (!codes.empty()) info_.step = storage.range.empty() ? 1 : storage.range.span() / codes.span();
  }

  const HeightmapInfo& info() const override { return info_; }

  void read(View out) const override {
    for (Index r = 0; r < out.height(); ++r) {
      storage_.read(file_, (out.window.row + r) * info_.columns + out.window.column,
                    std::span(out.row(r), out.width()));
    }
  }

 private:
  File file_;
  HeightmapInfo info_;
  Storage storage_;
};

// The shape that samples of `bytes` each give a file, if any does.
std::optional<HeightmapInfo> shape_of(Index size, Index bytes, const ReadOptions& known) {
  const Index samples = size / bytes;
  const Index columns =
      known.columns.value_or(known.rows ? samples / *known.rows : std::llround(std::sqrt(double(samples))));
  const Index rows = known.rows.value_or(known.columns ? samples / columns : columns);
  if (std::min(columns, rows) < 1 || std::max(columns, rows) > kMaxFileSide || columns * rows * bytes != size)
    return {};
  return HeightmapInfo{columns, rows};
}

Type only_type_that_fits(const File& file, const ReadOptions& known) {
  std::vector<Type> fitting;
  std::string choices;
  std::vector<std::string> names;
  for (const Type type : {Type::uint8, Type::uint16, Type::float32}) {
    const auto shape = shape_of(file.size(), facts_of(type).bytes, known);
    if (!shape) continue;
    choices +=
        fmt::format("{}{} x {} of {}", fitting.empty() ? "" : " or ", shape->columns, shape->rows, facts_of(type).name);
    fitting.push_back(type);
    names.push_back(fmt::format("\"{}\"", facts_of(type).name));
  }
  if (fitting.size() > 1) throw needs_key(file.name(), "it may be " + choices, "sample_type", names);
  return fitting.empty() ? Type::uint16 : fitting[0];
}

// Parts of a few rows, each `shift` samples on from its place. A row that would leave the file is left out.
std::vector<std::vector<float>> some_rows(const File& file, const HeightmapInfo& info, const Storage& storage,
                                          Index shift = 0) {
  constexpr Index kRows = 16;
  const Index width = std::min<Index>(info.columns, 4096);
  std::vector<std::vector<float>> rows;
  for (Index i = 0; i < kRows; ++i) {
    const Index first = info.rows * i / kRows * info.columns + (info.columns - width) / 2 + shift;
    if (first + width <= info.columns * info.rows) storage.read(file, first, rows.emplace_back(width));
  }
  return rows;
}

// The mean difference between samples that are `shift` apart in the file.
double roughness(const File& file, const HeightmapInfo& info, const Storage& storage, Index shift = 1) {
  const auto rows = some_rows(file, info, storage);
  const auto shifted = some_rows(file, info, storage, shift);
  double sum = 0;
  double count = 0;
  for (std::size_t r = 0; r < shifted.size(); ++r) {
    for (std::size_t c = 0; c + 1 < rows[r].size(); ++c, ++count) {
      const double rise = std::abs(double(shifted[r][c]) - rows[r][c]);
      if (rise < 1e30) sum += rise;
    }
  }
  return sum / count;
}

// A mask of two levels, or 8-bit codes widened to 16, is smoother when misread, yet sound as it is.
bool has_few_levels(const File& file, const HeightmapInfo& info, const Storage& storage) {
  std::set<float> levels;
  for (const std::vector<float>& row : some_rows(file, info, {storage.type, storage.order})) {
    std::ranges::copy_if(row, std::inserter(levels, levels.end()), [](float level) { return !std::isnan(level); });
  }
  return levels.size() <= 2 || (storage.type == Type::uint16 &&
                                std::ranges::all_of(levels, [](float level) { return int(level) % 256 == 0; }));
}

// An oblong file may have a square number of samples. Read as a square, its rows do not follow from each other.
void refuse_false_square(const File& file, const HeightmapInfo& info, const Storage& storage) {
  if (info.columns < 16) return;
  double best = roughness(file, info, storage, info.columns) / 4;
  std::optional<Index> likeliest;
  for (Index columns = info.columns + 1; columns <= 4 * info.columns; ++columns) {
    if (info.columns * info.rows % columns != 0) continue;
    if (const double rough = roughness(file, info, storage, columns); rough < best) {
      best = rough;
      likeliest = columns;
    }
  }
  if (!likeliest) return;
  throw needs_key(
      file.name(),
      fmt::format("it could be {} samples square, but looks like land with {} columns", info.columns, *likeliest),
      "columns", {std::to_string(*likeliest), std::to_string(info.columns)});
}

// A key that was not given, with which the samples would be far more like land; empty if there is none.
std::string likelier_key(const File& file, const HeightmapInfo& info, const Storage& storage,
                         const ReadOptions& given) {
  if (info.columns < 16) return "";
  const double taken = roughness(file, info, storage);
  const auto smoother = [&](Type type, Order order) { return 4 * roughness(file, info, {type, order}) < taken; };
  // Round floats are tiny once swapped, so only wild ones count.
  const bool may_swap = !given.byte_order && (storage.type != Type::float32 || taken > 1e6);
  const bool may_sign = !given.sample_type && storage.type == Type::uint16;
  if (may_swap && smoother(storage.type, Order::big)) return R"(byte_order = "big")";
  if (may_sign && smoother(Type::int16, storage.order)) return R"(sample_type = "int16")";
  if (may_swap && may_sign && smoother(Type::int16, Order::big)) return R"(sample_type = "int16", byte_order = "big")";
  return "";
}

InputError misfit(const File& file, Type type, const ReadOptions& given) {
  const auto side = [](std::optional<Index> count) { return count ? std::to_string(*count) : "any number"; };
  if (given.columns || given.rows) {
    return unreadable(file.name(),
                      fmt::format("{} bytes are not {} columns by {} rows of {}", file.size(), side(given.columns),
                                  side(given.rows), facts_of(type).name),
                      R"(unless it is cut off, correct "columns", "rows" or "sample_type")");
  }
  return unreadable(file.name(),
                    fmt::format("it has no sidecar, and {} bytes are no square of {}-bit samples", file.size(),
                                8 * facts_of(type).bytes),
                    fmt::format(R"(unless it is cut off, import it with "columns" and "rows", or give them in {}.json)",
                                file.name().string()));
}

}  // namespace

std::unique_ptr<HeightmapReader> open_raw(const fs::path& path, const ReadOptions& options) {
  File file = File::open(path);
  if (file.size() == 0) throw unreadable(path, "it is empty");
  if (std::min(options.columns.value_or(1), options.rows.value_or(1)) < 1) {
    throw unreadable(path, R"("columns" and "rows" must be above zero)");
  }
  const std::optional<Type> stated = options.sample_type ? options.sample_type : type_by_name(path);
  // Signed samples may be metres, and a file of no stated type may be either.
  const auto sidecar =
      read_sidecar(path, stated && stated != Type::int16 ? std::optional(stated != Type::float32) : std::nullopt);
  ReadOptions known = options;
  if (sidecar) {
    known.columns = sidecar->info.columns;
    known.rows = sidecar->info.rows;
    if (options.columns.value_or(*known.columns) != known.columns || options.rows.value_or(*known.rows) != known.rows) {
      throw unreadable(path, fmt::format(R"("columns" and "rows" are not those of {})", sidecar->path.string()),
                       "remove them, or correct the sidecar");
    }
  }
  Storage storage{stated ? *stated : only_type_that_fits(file, known), options.byte_order.value_or(Order::little)};
  const TypeFacts facts = facts_of(storage.type);
  const auto shape = shape_of(file.size(), facts.bytes, known);
  if (!shape && !sidecar) throw about_key("columns", misfit(file, storage.type, options));
  if (sidecar && (!shape || (facts.codes.empty() && !sidecar->range.empty()))) {
    const Index bytes = sidecar->info.columns * sidecar->info.rows * (shape ? 2 : facts.bytes);
    throw disagreement(path, *sidecar, fmt::format("{} bytes, not {}", file.size(), bytes));
  }
  HeightmapInfo info = sidecar ? sidecar->info : shape.value_or(HeightmapInfo{});
  if (sidecar) storage.range = sidecar->range;
  if (facts.codes.low == 0 && storage.range.empty()) info.unscaled_codes = facts.codes;

  const bool named = type_by_name(path).has_value();
  if (const std::string key = named && sidecar ? "" : likelier_key(file, info, storage, options); !key.empty()) {
    if (!named || !has_few_levels(file, info, storage)) {
      throw about_key(
          key.substr(0, key.find(' ')),
          unreadable(path, "its samples look like noise, and like land with " + key,
                     R"(import it with that, or state "sample_type" and "byte_order" as they are; for a bare file, )"
                     "as in --set layer.1.byte_order=big"));
    }
    info.warnings.push_back(fmt::format("{} looks like noise, and like land if imported with {}", path.string(), key));
  }
  if (!known.columns && !known.rows) refuse_false_square(file, info, storage);
  if (!stated && !sidecar) {
    info.warnings.push_back(fmt::format(R"({} is taken as {} x {} samples of {}; "sample_type" would settle that)",
                                        path.string(), info.columns, info.rows, facts.name));
  }
  const bool in_metres = !info.unscaled_codes && storage.range.empty();
  auto reader = std::make_unique<RawReader>(std::move(file), std::move(info), storage);
  if (in_metres) return vet({std::move(reader)}, path);
  return reader;
}

std::unique_ptr<HeightmapReader> read_codes(File file, HeightmapInfo info, Range range) {
  return std::make_unique<RawReader>(std::move(file), std::move(info), Storage{Type::uint16, Order::little, range});
}

std::unique_ptr<HeightmapReader> read_floats(File file, HeightmapInfo info, double unit) {
  return std::make_unique<RawReader>(std::move(file), std::move(info), Storage{.unit = unit});
}

}  // namespace esker
