#include "formats/gdal/netcdf.h"

#include <cpl_string.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>

#include "core/text.h"
#include "formats/gdal/naming.h"

namespace esker::gdal {
namespace {

namespace fs = std::filesystem;

template <auto release>
struct Releaser {
  void operator()(auto* handle) const { release(handle); }
};
using Group = std::unique_ptr<GDALGroupHS, Releaser<GDALGroupRelease>>;
using Array = std::unique_ptr<GDALMDArrayHS, Releaser<GDALMDArrayRelease>>;
using Attribute = std::unique_ptr<GDALAttributeHS, Releaser<GDALAttributeRelease>>;
using Type = std::unique_ptr<GDALExtendedDataTypeHS, Releaser<GDALExtendedDataTypeRelease>>;

std::string attribute(const Array& array, const char* name) {
  const Attribute found(array ? GDALMDArrayGetAttribute(array.get(), name) : nullptr);
  const char* text = found ? GDALAttributeReadAsString(found.get()) : nullptr;
  return text != nullptr ? lowercase(text) : "";
}

Array array_named(const Group& root, const std::string& name) {
  return Array(root ? GDALGroupResolveMDArray(root.get(), name.c_str(), "/", nullptr) : nullptr);
}

// At least those of all its variables. GDAL shows signed bytes as Int16 here, so that type counts as one byte.
double least_bytes(const Group& root) {
  const CPLStringList names(root ? GDALGroupGetMDArrayNames(root.get(), nullptr) : nullptr);
  double bytes = 0;
  for (int i = 0; i < names.size(); ++i) {
    const Array array = array_named(root, names[i]);
    const Type type(array ? GDALMDArrayGetDataType(array.get()) : nullptr);
    if (!type || GDALExtendedDataTypeGetClass(type.get()) != GEDTC_NUMERIC) continue;
    const GDALDataType number = GDALExtendedDataTypeGetNumericDataType(type.get());
    bytes += double(GDALMDArrayGetTotalElementsCount(array.get())) *
             (number == GDT_Int16 ? 1 : GDALGetDataTypeSizeBytes(number));
  }
  return bytes;
}

// The classic kinds of netCDF are not compressed, and read as zeros past their end.
void check_whole(const fs::path& path, double needed) {
  std::string magic(3, '\0');
  std::ifstream(path, std::ios::binary).read(magic.data(), std::ssize(magic));
  if (magic == "CDF" && double(fs::file_size(path)) < needed) throw unreadable(path, "it is cut off");
}

// Those of two dimensions or more.
std::vector<std::string> variables_of(GDALDatasetH dataset) {
  std::vector<std::string> names;
  if (GDALGetRasterCount(dataset) > 0) {
    const char* only = GDALGetMetadataItem(GDALGetRasterBand(dataset, 1), "NETCDF_VARNAME", nullptr);
    return {only != nullptr ? only : ""};
  }
  const CSLConstList items = GDALGetMetadata(dataset, "SUBDATASETS");
  while (const char* item = CSLFetchNameValue(items, fmt::format("SUBDATASET_{}_NAME", names.size() + 1).c_str())) {
    std::string name(item);  // NETCDF:"file":variable
    name.erase(0, name.rfind("\":") + 2);
    std::erase(name, '"');
    names.push_back(name);
  }
  return names;
}

std::string choose(const fs::path& path, const std::string& wanted, const std::vector<std::string>& variables,
                   const Group& root) {
  if (variables.empty()) throw unreadable(path, "it holds no grid");
  if (!wanted.empty()) {
    if (std::ranges::count(variables, wanted) > 0) return wanted;
    throw unreadable(path, fmt::format("it has no variable \"{}\"", wanted), suggest(wanted, variables));
  }
  if (variables.size() == 1) return variables[0];
  std::vector<Names> names;
  names.reserve(variables.size());
  for (const std::string& name : variables)
    names.push_back({name, attribute(array_named(root, name), "standard_name")});
  if (const auto clear = clear_elevation(names)) return variables[*clear];
  throw needs_key(path, fmt::format("any of its variables may be the height: {}", fmt::join(variables, ", ")),
                  "variable", {'"' + variables[0] + '"'});
}

struct Axis {
  std::string name;
  bool is_x = false;
  bool is_y = false;
  bool in_degrees = false;
  std::optional<double> metres;
  std::vector<double> values;  // Empty if the dimension has no coordinates.

  double step() const { return (values.back() - values.front()) / double(values.size() - 1); }
  double least() const { return std::min(values.front(), values.back()); }
  double length() const { return std::abs(values.back() - values.front()); }
  bool only_counts() const { return !in_degrees && !metres && std::abs(step()) == 1 && (least() == 0 || least() == 1); }
};

std::vector<double> values_of(const Array& array) {
  if (!array || GDALMDArrayGetDimensionCount(array.get()) != 1) return {};
  const std::size_t count = GDALMDArrayGetTotalElementsCount(array.get());
  if (count < 2 || count > kMaxFileSide) return {};
  std::vector<double> values(count);
  const GUInt64 start = 0;
  const Type type(GDALExtendedDataTypeCreate(GDT_Float64));
  if (GDALMDArrayRead(array.get(), &start, &count, nullptr, nullptr, type.get(), values.data(), nullptr, 0) == 0) {
    return {};
  }
  int scaled = 0;
  const double scale = GDALMDArrayGetScale(array.get(), &scaled);
  const double offset = GDALMDArrayGetOffset(array.get(), nullptr);
  for (double& value : values) value = value * (scaled != 0 ? scale : 1) + offset;
  return values;
}

// By the CF conventions, section 4, or else by its name.
Axis axis_of(GDALDimensionH dimension) {
  const Array array(GDALDimensionGetIndexingVariable(dimension));
  const std::string name = lowercase(GDALDimensionGetName(dimension));
  const std::string unit = array ? lowercase(GDALMDArrayGetUnit(array.get())) : "";
  const std::string standard = attribute(array, "standard_name");
  const std::string letter = attribute(array, "axis");
  const bool angle = unit.starts_with("degree");
  const bool angle_or_bare = angle || unit.empty();
  const bool longitude = (angle && (unit.ends_with("east") || unit.ends_with("_e"))) || standard == "longitude" ||
                         (angle_or_bare && (name == "lon" || name == "longitude"));
  const bool latitude = (angle && (unit.ends_with("north") || unit.ends_with("_n"))) || standard == "latitude" ||
                        (angle_or_bare && (name == "lat" || name == "latitude"));
  Axis axis{GDALDimensionGetName(dimension),
            longitude || letter == "x" || standard == "projection_x_coordinate",
            latitude || letter == "y" || standard == "projection_y_coordinate",
            longitude || latitude,
            metres_in(unit),
            values_of(array)};
  if (!axis.is_x && !axis.is_y) {
    axis.is_x = name == "x" || name == "easting";
    axis.is_y = name == "y" || name == "northing";
  }
  for (std::size_t i = 1; longitude && i < axis.values.size(); ++i) {  // Across the date line.
    if (const double jump = axis.values[i] - axis.values[i - 1]; std::abs(jump) > 270) {
      axis.values[i] -= std::copysign(360, jump);
    }
  }
  return axis;
}

void check_even(const fs::path& path, const Axis& axis) {
  constexpr double kFloatRounding = 1e-7;
  for (std::size_t i = 0; i < axis.values.size(); ++i) {
    const double even = axis.values.front() + axis.step() * double(i);
    if (!(std::abs(axis.values[i] - even) < std::abs(axis.step()) / 2 + std::abs(even) * kFloatRounding) ||
        axis.step() == 0) {
      throw unreadable(path, fmt::format("its coordinate \"{}\" is not evenly spaced", axis.name),
                       "resample it onto an even grid, as with xarray's interp");
    }
  }
}

std::optional<NetcdfAxes> axes_of(const fs::path& path, const Array& variable) {
  if (!variable) return {};
  std::size_t count = 0;
  GDALDimensionH* dimensions = GDALMDArrayGetDimensions(variable.get(), &count);
  Axis x = count >= 2 ? axis_of(dimensions[count - 1]) : Axis{};
  Axis y = count >= 2 ? axis_of(dimensions[count - 2]) : Axis{};
  GDALReleaseDimensions(dimensions, count);
  const bool transposed = x.is_y && y.is_x;
  if (transposed) std::swap(x, y);
  // Among more dimensions, GDAL may have taken two others.
  if (x.values.empty() || y.values.empty() || (count > 2 && !(x.is_x && y.is_y))) return {};
  check_even(path, x);
  check_even(path, y);
  NetcdfAxes axes{{transposed, x.step() < 0, y.step() > 0}};
  if (!x.only_counts() || !y.only_counts()) axes.extent = Extent{{x.least(), y.least()}, {x.length(), y.length()}};
  if (x.metres && y.metres) axes.metres = Vec2{*x.metres, *y.metres};
  axes.in_degrees = x.in_degrees && y.in_degrees && y.least() >= -91 && y.least() + y.length() <= 91;
  return axes;
}

}  // namespace

std::optional<NetcdfAxes> open_netcdf_variable(const fs::path& path, const std::string& variable, Dataset& dataset) {
  const std::vector<std::string> variables = variables_of(dataset.get());
  const bool only = GDALGetRasterCount(dataset.get()) > 0;
  dataset.reset();
  const std::string file = fs::absolute(path).string();
  const std::array<const char*, 2> driver = {"netCDF", nullptr};
  std::string name;
  double bytes = 0;
  std::optional<NetcdfAxes> axes;
  {
    const Dataset arrays(GDALOpenEx(file.c_str(), GDAL_OF_MULTIDIM_RASTER, driver.data(), nullptr, nullptr));
    const Group root(arrays ? GDALDatasetGetRootGroup(arrays.get()) : nullptr);
    bytes = least_bytes(root);
    name = choose(path, variable, variables, root);
    axes = axes_of(path, array_named(root, name));
  }
  if (!only && file.find('"') != std::string::npos) {
    throw unreadable(path, "GDAL cannot pick a variable from a file with a quotation mark in its path", "rename it");
  }
  std::optional<CPLConfigOptionSetter> stored_order;
  if (axes) stored_order.emplace("GDAL_NETCDF_BOTTOMUP", "NO", false);
  const std::string source = only ? file : fmt::format("NETCDF:\"{}\":{}", file, name);
  dataset.reset(GDALOpenEx(source.c_str(), GDAL_OF_RASTER, driver.data(), nullptr, nullptr));
  if (!dataset || GDALGetRasterCount(dataset.get()) == 0) {
    throw unreadable(path, fmt::format("its variable \"{}\" is no grid of numbers", name));
  }
  const GDALDataType type = GDALGetRasterDataType(GDALGetRasterBand(dataset.get(), 1));
  if (type == GDT_Int16) bytes += double(GDALGetRasterXSize(dataset.get())) * GDALGetRasterYSize(dataset.get());
  check_whole(path, bytes);
  return axes;
}

}  // namespace esker::gdal
