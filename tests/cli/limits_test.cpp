// Each figure in the tables of docs/limits.md is read from that page, and tried on the real program.
#include <arpa/inet.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>
#include <zlib.h>

#include <csignal>
#include <filesystem>
#include <map>

#include "core/text.h"
#include "support/program.h"

namespace esker::test {
namespace TEST_FILE {

using Count = std::int64_t;
using testing::HasSubstr;
using testing::StartsWith;

// 1 GiB of address space, and 10 s of processor time.
#ifdef __SANITIZE_ADDRESS__
const std::string kCapped = "ulimit -t 100; exec " + kEsker;  // The sanitizer reserves terabytes.
#else
const std::string kCapped = "ulimit -v 1048576; ulimit -t 10; exec " + kEsker;
#endif

const std::string kWorld = "[world]\nresolution = 9\n";
const std::string kNoise = "[[layer]]\nop = 'noise'\n";
const std::string kLand = kWorld + kNoise;

std::map<std::string, Count> stated_limits() {
  std::map<std::string, Count> limits;
  for (const std::string& line : split(bytes_of(source_file("docs/limits.md")), '\n')) {
    if (!line.starts_with("| ")) continue;
    std::vector<std::string> cells = split(line.substr(1), '|');
    std::erase(cells[1], ',');
    if (const Count most = std::strtoll(cells[1].c_str(), nullptr, 10); most > 0)
      limits[std::string(trim(cells[0]))] = most;
  }
  return limits;
}

// `count` copies, in which {0} is the copy's number and {1} the next.
std::string repeated(Count count, const std::string& pattern) {
  std::string text;
  for (Count i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}
std::string nested(Count depth) { return std::string(depth, '[') + std::string(depth, ']'); }
std::string padded(std::string text, Count bytes) { return text.append(bytes - text.size(), ' '); }
std::string layer(const std::string& op, const std::string& keys) {
  return fmt::format("{}[[layer]]\nop = '{}'\n{}\n", kLand, op, keys);
}
std::string chain_of_fields(Count depth, const std::string& mask = "'f{1}'") {
  return kLand + "mask = 'f0'\n" + repeated(depth - 1, "[[field.f{0}]]\nop = 'noise'\nmask = " + mask + "\n") +
         fmt::format("[[field.f{}]]\nop = 'noise'\n", depth - 1);
}
std::string town(const std::string& keys) { return "[[city]]\nat = [0, 0]\n" + keys + "\n"; }
std::string sidecar(Count columns, Count rows) {
  return fmt::format(R"({{"version": 1, "columns": {}, "rows": {}}})", columns, rows);
}

struct Command {
  std::string arguments;
  std::map<std::string, std::string> files{{"a.toml", kLand}};
};

Command info(std::string recipe) { return {"info a.toml", {{"a.toml", std::move(recipe)}}}; }
Command build(const std::string& arguments) { return {"build a.toml " + arguments}; }

// A path from a file of so many points, in lines of up to `each`.
Command drawn(Count points, Count each) {
  std::string lines;
  for (; points > 0; points -= each) {
    lines += R"({"type":"Feature","geometry":{"type":"LineString","coordinates":[)" +
             repeated(std::min(each, points) - 1, "[0,0],") + "[9,9]]}},";
  }
  lines.pop_back();
  Command command = info(layer("path", "path = 'a.geojson'"));
  command.files["a.geojson"] = R"({"type": "FeatureCollection", "features": [)" + lines + "]}";
  return command;
}

Command routed(const std::string& points) {
  return info("world = {size = 1e5, resolution = 9}\n[[layer]]\nop = 'path'\nroute = true\npoints = " + points);
}

// On 100 hectares. A density holds to 5%.
Command forest(const std::string& consumer, Count trees) {
  const std::string land = "world = {size = 1000, resolution = 9}\n" + kNoise + "[[scatter]]\nname = 'a'\n";
  return {"build a.toml -o out --for " + consumer,
          {{"a.toml", fmt::format("{}density = {}", land, double(trees) * 1.05 / 100)}}};
}

Finished run(const Command& command) {
  const TempFolder folder;
  for (const auto& [name, bytes] : command.files) folder.write(name, bytes);
  // Each thread reserves address space.
  const bool has_threads = command.arguments.find("--threads") != std::string::npos;
  return shell(folder, fmt::format("({} {}{})", kCapped, command.arguments, has_threads ? "" : " --threads 2"));
}

void expect_refusal(const Command& command, const std::string& cause) {
  const Finished finished = run(command);
  EXPECT_EQ(finished.status, 2) << command.arguments.substr(0, 80) << ": " << finished.err.substr(0, 300);
  EXPECT_THAT(finished.err, HasSubstr(cause));
}

struct Limit {
  std::string row;
  std::function<Command(Count)> with;  // The least job that has so many.
  bool quick_at_limit = true;
  std::string figure;  // As the message gives it, if not in full.
};

// The smallest rectangle of at least `samples` that is 2^19 wide.
std::string oblong(Count samples) {
  return fmt::format("--resolution {}x{}", 1 << 19, (samples + (1 << 19) - 1) >> 19);
}

std::vector<Limit> command_limits() {
  const auto points = [](Count n) { return "points = [" + repeated(n, "[{0}, {1}],") + "]"; };
  return {
      {"bytes in a recipe", [](Count n) { return info(padded(kLand + "#", n)); }},
      {"layers", [](Count n) { return info(kWorld + repeated(n, kNoise)); }},
      {"depth of recipes that include recipes",
       [](Count n) {
         Command command = info(layer("recipe", "path = '1.toml'"));
         for (Count i = 1; i <= n; ++i) {
           command.files[fmt::format("{}.toml", i)] =
               i == n ? kNoise : fmt::format("[[layer]]\nop = 'recipe'\npath = '{}.toml'", i + 1);
         }
         return command;
       }},
      {"layers of included recipes",
       [](Count n) {
         Command command = info(kWorld + repeated(n / 512, "[[layer]]\nop = 'recipe'\npath = 'b.toml'\n") +
                                repeated(n % 512, "[[layer]]\nop = 'recipe'\npath = 'c.toml'\n"));
         command.files["b.toml"] = repeated(512, "[[layer]]\nop = 'constant'\n");
         command.files["c.toml"] = kNoise;
         return command;
       }},
      {"values that variables bring in",
       [](Count n) {
         const std::string uses = repeated(n / 4096, "'$many',") + repeated(n % 4096, "'$one',");
         return info("variables = {one = 1, many = [" + repeated(4095, "1,") + "]}\n" + kLand + "mask = [" + uses +
                     "]");
       },
       false},
      {"depth of fields that use fields", [](Count n) { return info(chain_of_fields(n)); }},
      {"depth of lists and tables in a value", [](Count n) { return info(kLand + "mask = " + nested(n)); }, false},
      {"parts of a dotted key", [](Count n) { return info(kLand + repeated(n - 1, "a.") + "a = 1"); }, false},
      {"fields in a mask", [](Count n) { return info(layer("noise", "mask = [" + repeated(n, "'slope',") + "]")); }},
      {"materials",
       [](Count n) {
         return info(kLand + "[[material]]\nname = 'a'\ncolor = '#123456'\n" +
                     repeated(n - 1, "[[material]]\nname = 'm{0}'\ncolor = '#123456'\nmask = 'slope'\n"));
       }},
      {"scatters", [](Count n) { return info(kLand + repeated(n, "[[scatter]]\nname = 's{0}'\n")); }},
      {"instances that are asked for at once",
       [](Count n) {
         const std::string recipe = "world.size = 10000\n" + kNoise + "[[scatter]]\nname = 'a'\n";
         return Command{"build a.toml --features a -o a.csv",
                        {{"a.toml", fmt::format("{}density = {}", recipe, double(n) / 1e4)}}};
       },
       false},
      {"instances for MuJoCo", [](Count n) { return forest("mujoco", n); }, false},
      {"instances for Gazebo", [](Count n) { return forest("gazebo", n); }, false},
      {"points of a path or polygon", [=](Count n) { return info(layer("path", points(n))); }},
      {"points of a path or polygon", [=](Count n) { return info(layer("shape", "type = 'polygon'\n" + points(n))); },
       false},
      {"points of a path or polygon", [=](Count n) { return info(layer("flatten", "type = 'polygon'\n" + points(n))); },
       false},
      {"lines or polygons in a layer",
       [](Count n) { return info(layer("path", "points = [" + repeated(n, "[[0,0],[9,9]],") + "]")); }, false},
      {"lines or polygons in a layer", [](Count n) { return drawn(2 * n, 2); }, false},
      {"points in a layer's GeoJSON file", [](Count n) { return drawn(n, 999); }, false},
      {"metres in a leg of a [routed road](roads.md#routing)",
       [](Count n) { return routed(fmt::format("[[0, 0], [{}, 0]]", n)); }},
      {"metres in all the legs of one",
       [](Count n) { return routed(fmt::format("[{} [{}, 0]]", repeated(10, "[{0}e4, 0],"), n)); }, false},
      {"routed lines in a layer", [](Count n) { return routed("[" + repeated(n, "[[0, {0}e2], [50, {0}e2]],") + "]"); },
       false},
      {"equators round a path or a polygon, on a planet",
       [](Count n) {
         std::string places;
         for (Count i = 0; i <= 3 * n; ++i) places += fmt::format("[{}, 0],", i * 119 % 360);
         return Command{"info a.toml --resolution 9",
                        {{"a.toml", "[planet]\n[[layer]]\nop = 'path'\nprofile = 'ridge'\npoints = [" + places + "]"}}};
       }},
      {"strokes in a layer",
       [](Count n) { return info(layer("strokes", "strokes = [" + repeated(n, "[9,1,5,5],") + "]")); }},
      {"numbers in a stroke",
       [](Count n) { return info(layer("strokes", "strokes = [[" + repeated(n, "1,") + "]]")); }},
      {"points in a layer of strokes",
       [](Count n) {  // A recipe has no room to type so many, but a leg of 90 degrees counts as over 8,192.
         return info("[planet]\n[[layer]]\nop = 'strokes'\nstrokes = [" + repeated(n / 8192, "[1, 1, 0, 0, 90, 0],") +
                     "]");
       },
       false},
      {"points of a curve", [=](Count n) { return info(layer("curve", points(n))); }},
      {"weights along a kernel", [](Count n) { return info(layer("blur", "kernel = [[" + repeated(n, "1,") + "]]")); }},
      {"drop points", [](Count n) { return info(layer("deposition", "at = [" + repeated(n, "[{0}, 9],") + "]")); },
       false},
      {"particles", [](Count n) { return info(layer("deposition", fmt::format("particles = {}", n))); }, false},
      {"metres in a length or place", [](Count n) { return info(kLand + fmt::format("wavelength = {}", n)); }},
      {"metres in a height", [](Count n) { return info(layer("constant", fmt::format("height = {}", n))); }},
      {"cities", [](Count n) { return info(kLand + repeated(n, town("enabled = false"))); }},
      {"blocks in a town's radius",
       [](Count n) { return info(kLand + town(fmt::format("enabled = false\nblock = 100\nradius = {}", n * 100))); }},
      {"blocks in the radius of a town with streets",
       [](Count n) {
         return info(kLand + town(fmt::format("enabled = false\nstreets = true\nradius = {}", n * 100)));
       }},
      {"metres in the radius of a town with streets",
       [](Count n) {
         return info(kLand + town(fmt::format("enabled = false\nstreets = true\nblock = 500\nradius = {}", n)));
       }},
      {"metres in a town's radius",
       [](Count n) { return info(kLand + town(fmt::format("enabled = false\nblock = 500\nradius = {}", n))); }},
      {"metres in a town's radius",  // 3, 4, 5.
       [](Count n) {
         return info(kLand + town("block = 500\nradius = 30000") +
                     town(fmt::format("block = 500\nradius = {}", n - 10000)));
       },
       false},

      {"samples a side of a world or window",
       [](Count n) { return Command{fmt::format("info a.toml --resolution {} --window 0,0,2,2", n)}; }},
      {"samples a side of a world or window",
       [](Count n) { return Command{fmt::format("info a.toml --window 0,0,{},1", n)}; }, false},
      {"samples that are measured", [](Count n) { return Command{"info a.toml " + oblong(n)}; }, false},
      {"samples that are measured", [](Count n) { return Command{"compare a.toml -o a.png " + oblong(n)}; }, false},
      {"samples in a block with its halos",
       [](Count n) {
         const Count halo = Count(std::ceil((std::sqrt(double(n)) - 2) / 2));  // Round a window of 2 x 2.
         const std::string blur =
             "[[layer]]\nop = 'blur'\nkernel = [" + repeated(65, "[" + repeated(65, "1,") + "],") + "]\n";
         return Command{"info a.toml --window 0,0,2,2", {{"a.toml", kNoise + repeated((halo + 31) / 32, blur)}}};
       },
       false},
      {"samples in all bakes",
       [](Count n) {
         const Count layers = (n - 1) / (8193 * 8193) + 1;
         return info(kLand + repeated(layers, "[[layer]]\nop = 'distance'\nlevel = {0}\nbake = 8193\n"));
       },
       false},

      {"samples a side of a file", [](Count n) { return build(fmt::format("--window 0,0,{},1 -o a.r32", n)); }},
      {"samples in a written file", [](Count n) { return build(oblong(n) + " -o a.r32"); }, false},
      {"samples a side of a Terragen file",
       [](Count n) { return build(fmt::format("--window 0,0,{},2 -o a.ter", n)); }},
      {"bytes in a sidecar",
       [](Count n) {
         return Command{"info a.r32", {{"a.r32", std::string(16, 0)}, {"a.r32.json", padded(sidecar(2, 2), n)}}};
       },
       true, "1 MiB"},
      {"paths in an import's list",
       [](Count n) { return info(layer("import", "path = [" + repeated(n, "'a.tif',") + "]")); }, false},
      {"files in a [mosaic](imports.md#mosaics)",
       [](Count n) {
         Command command{"info ."};
         for (Count i = 0; i < n; ++i) command.files[fmt::format("{}.asc", i)] = "";
         return command;
       },
       false},
      {"cells across an import's outward `feather`",
       [](Count n) {
         return Command{"info a.toml",
                        {{"a.toml", fmt::format("[[layer]]\nop = 'import'\npath = 'a.asc'\nfeather = {}\n", n)},
                         {"a.asc", "ncols 2\nnrows 2\nxllcenter 5000\nyllcenter 5000\ncellsize 1\n1 2\n3 4\n"}}};
       },
       false},
      {"samples a side of a mosaic",
       [](Count n) {
         const auto grid = [](Count west) {
           return fmt::format("ncols 2\nnrows 2\nxllcenter {}\nyllcenter 5000\ncellsize 1\n1 2\n3 4\n", west);
         };
         return Command{"info .", {{"a.asc", grid(5000)}, {"b.asc", grid(5000 + n - 2)}}};
       },
       false},
      {"tiles", [](Count n) { return build(fmt::format("--window 0,0,{},2 --tile 2 -o t/a.r32", 2 * n)); }, false},
      {"samples a side of a square mesh", [](Count n) { return build(fmt::format("--resolution {} -o a.glb", n)); },
       false},
      {"the same with `--max-error`",
       [](Count n) { return build(fmt::format("--resolution {} --max-error 1 -o a.glb", n)); }, false},
      {"samples a side of an oblong mesh", [](Count n) { return build(fmt::format("--window 0,0,{},2 -o a.ply", n)); }},
      {"samples a side of all a mesh's tiles",
       [](Count n) { return build(fmt::format("--window 0,0,{},2 --tile 1025 -o t/a.ply", n)); }, false},
      {"instances in one `.glb`",
       [](Count n) {
         const std::string recipe = "world.size = 10000\n" + kNoise + "[[scatter]]\nname = 'a'\n";
         return Command{"build a.toml -o a.glb", {{"a.toml", fmt::format("{}density = {}", recipe, double(n) / 1e4)}}};
       },
       false},

      {"frames", [](Count n) { return build(fmt::format("--frames {} -o a.png", n)); }, false},
      {"seeds in a run", [](Count n) { return build(fmt::format("--seeds 1-{} -o 'a{{seed}}.png'", n)); }, false},
      {"coarser meshes", [](Count n) { return build(fmt::format("--lods {} --max-error 1 -o a.glb", n)); }},
      {"level of map tiles", [](Count n) { return build(fmt::format("--for cesium --levels 0-{} -o t", n)); }, false},
      {"pixels a side of a picture",
       [](Count n) { return Command{fmt::format("render a.toml --size {} -o a.png", n)}; }, false},
      {"panels",
       [](Count n) {
         return Command{"compare a.toml --size 64 -o a.png --vary seed=" + repeated(n - 1, "{1},") + "0"};
       }},
      {"pixels in all panels",
       [](Count n) {
         return Command{
             fmt::format("compare a.toml --vary seed=1,2,3,4 -o a.png --size {}", std::ceil(std::sqrt(n / 4.0)))};
       },
       false},
      {"threads", [](Count n) { return Command{fmt::format("info a.toml --threads {}", n)}; }, false},
  };
}

TEST(Limits, OnePastEachIsRefusedWithThePagesFigure) {
  const auto stated = stated_limits();
  for (const Limit& limit : command_limits()) {
    SCOPED_TRACE(limit.row);
    const Count most = stated.at(limit.row);
    expect_refusal(limit.with(most + 1), limit.figure.empty() ? std::to_string(most) : limit.figure);
  }
}

TEST(Limits, TheLimitItselfIsAccepted) {
  const auto stated = stated_limits();
  for (const Limit& limit : command_limits()) {
    if (!limit.quick_at_limit) continue;
    const Finished finished = run(limit.with(stated.at(limit.row)));
    EXPECT_EQ(finished.status, 0) << limit.row << ": " << finished.err;
  }
}

TEST(Limits, APyramidOfTooManyTilesIsRefused) {
  expect_refusal({"build a.toml --for terrarium --levels 0-10 -o t", {{"a.toml", "[planet]\n" + kNoise}}},
                 std::to_string(stated_limits().at("tiles")));
}

TEST(Limits, NestingTenThousandDeepIsRefused) {
  constexpr Count kDeep = 10'000;
  expect_refusal(info(kLand + "mask = " + nested(kDeep)), "depth of 256");
  expect_refusal(info(kLand + "mask = " + repeated(kDeep, "{{a = ") + "1" + std::string(kDeep, '}')), "depth of 256");
  expect_refusal(info(kLand + repeated(kDeep, "a.") + "a = 1"), "dotted parts");
  expect_refusal(info(kLand + "[" + repeated(kDeep, "a.") + "a]"), "dotted parts");
  expect_refusal(info(chain_of_fields(kDeep)), "layers");
  expect_refusal(info(chain_of_fields(1000)), "deep");
  expect_refusal({"info a.toml --set 'layer.1.amplitude=" + nested(kDeep) + "'"}, "amplitude");
  expect_refusal({"info a.toml --set " + repeated(kDeep, "layer.") + "a=1"}, "--set");
  const std::string deep = R"({"version": 1, "rows": 2, "columns": )" + nested(10 * kDeep) + "}";
  expect_refusal({"info a.r32", {{"a.r32", std::string(16, 0)}, {"a.r32.json", deep}}}, "a.r32.json");
}

TEST(Limits, FieldsThatDoubleAtEachLevelCostNoMoreThanAChain) {
  EXPECT_EQ(run(info(chain_of_fields(32, "['f{1}', '!f{1}', 'f{1}']"))).status, 0);
}

TEST(Limits, APictureOfTheLargestWorldCostsOnlyItsPixels) {
  EXPECT_EQ(run({"render a.toml --resolution 16777217 --size 64 -o a.png"}).status, 0);
}

TEST(Limits, ARecipeCannotHoldItself) {
  expect_refusal(info("[planet]\n[[region]]\npath = 'a.toml'\nat = [0, 0]"), "is a planet");
  expect_refusal(info("[[layer]]\nop = 'import'\npath = 'a.toml'"), "a.toml");
}

TEST(Limits, AnEndlessDeviceOrAPipeIsNotRead) {
  for (const char* name : {"a.toml", "a.png", "a.tif", "a.exr", "a.asc", "a.r16"}) {
    for (const char* make : {"ln -s /dev/zero", "mkfifo"}) {
      const Finished finished =
          shell(TempFolder(), fmt::format("{0} {1} && timeout 60 sh -c \"{2} info {1}\"", make, name, kCapped));
      EXPECT_EQ(finished.status, 2) << make << " " << name;
      EXPECT_THAT(finished.err, HasSubstr("not a file"));
    }
  }
}

std::string little(Count number, int bytes = 4) { return {reinterpret_cast<const char*>(&number), std::size_t(bytes)}; }
std::string big(Count number) { return little(htonl(std::uint32_t(number))); }

std::string png_claiming(Count side) {
  const auto chunk = [](const std::string& body) {
    return big(std::ssize(body) - 4) + body +
           big(Count(crc32(0, reinterpret_cast<const Bytef*>(body.data()), uInt(body.size()))));
  };
  return "\x89PNG\r\n\x1a\n" + chunk("IHDR" + big(side) + big(side) + little(16, 5)) +
         chunk("IDAT\x78\x9c" + std::string(64, 0)) + chunk("IEND");
}

// One strip of 16-bit grey.
std::string tiff_claiming(Count side) {
  const std::map<Count, Count> tags{{256, side}, {257, side}, {258, 16},   {259, 8},
                                    {262, 1},    {273, 120},  {278, side}, {279, 64}};
  std::string file = "II" + little(42, 2) + little(8) + little(std::ssize(tags), 2);
  for (const auto& [tag, value] : tags) file += little(tag, 2) + little(4, 2) + little(1) + little(value);
  return file + std::string(100, 0);
}

std::string exr_claiming(Count side) {
  const TempFolder folder;
  folder.write("a.toml", kLand);
  esker(folder, "build a.toml -o a.exr");
  std::string file = bytes_of(folder / "a.exr");
  // After the name: "box2i", a length, and the first corner.
  return file.replace(file.find("dataWindow") + 11 + 6 + 4 + 8, 8, little(side - 1) + little(side - 1));
}

TEST(Limits, AHeaderThatClaimsAHugeImageIsRefused) {
  const Count most = stated_limits().at("samples a side of a file");
  for (const Count side : {Count(100'000), most, most + 1, Count(0x3fffffff)}) {
    const std::string grid = fmt::format("ncols {0}\nnrows {0}\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3 4\n", side);
    const std::map<std::string, std::string> claims{{"a.png", png_claiming(side)},
                                                    {"a.tif", tiff_claiming(side)},
                                                    {"a.exr", exr_claiming(side)},
                                                    {"a.asc", grid},
                                                    {"a.r32", std::string(16, 0)}};
    for (const auto& [name, bytes] : claims) {
      SCOPED_TRACE(fmt::format("{} of {}", name, side));
      Command command{"info " + name, {{name, bytes}, {"a.r32.json", sidecar(side, side)}}};
      expect_refusal(command, side == most + 1 ? std::to_string(most) : name);
      command.arguments = "build " + name + " -o out.r32";
      if (side == 100'000) expect_refusal(command, name);
    }
  }
}

// The real studio under the caps, on a port of its own choosing.
class CappedStudio {
 public:
  CappedStudio() {
    for (const char* part : {"studio", "examples"}) std::filesystem::create_directory(folder_ / part);
    folder_.write("studio/index.html", "");
    // Each of its threads would reserve address space for an arena.
    const std::string command = fmt::format(
        "cd '{}'; export ESKER_DATA=$PWD MALLOC_ARENA_MAX=2; echo $$; {} studio . --no-open --port 0 --json "
        "2>/dev/null",
        folder_.path().string(), kCapped);
    pipe_ = popen(command.c_str(), "r");
    std::string said;
    for (int c = 0; c != '}' && (c = std::fgetc(pipe_)) != EOF;) said += char(c);
    process_ = std::stoi(said);
    port_ = std::stoi(said.substr(said.find("\"port\":") + 7));
  }
  CappedStudio(const CappedStudio&) = delete;
  CappedStudio& operator=(const CappedStudio&) = delete;
  ~CappedStudio() {
    kill(process_, SIGTERM);
    pclose(pipe_);
  }

  // The whole response, from its status on. The body is `start`, then spaces up to `bytes`.
  std::string ask(const std::string& method, const std::string& route, const std::string& start, Count bytes) const {
    const int peer = socket(AF_INET, SOCK_STREAM, 0);
    const sockaddr_in address{AF_INET, htons(std::uint16_t(port_)), {htonl(INADDR_LOOPBACK)}, {}};
    EXPECT_EQ(connect(peer, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    const auto say = [&](std::string_view text) { send(peer, text.data(), text.size(), MSG_NOSIGNAL); };
    say(fmt::format("{} /api/{} HTTP/1.1\r\nHost: localhost:{}\r\nContent-Length: {}\r\n\r\n{}", method, route, port_,
                    bytes, start));
    std::string buffer(1 << 20, ' ');
    for (Count left = bytes - std::ssize(start); left > 0; left -= std::ssize(buffer)) {
      say(std::string_view(buffer).substr(0, left));
    }
    std::string response;
    for (ssize_t count = 0; (count = read(peer, buffer.data(), buffer.size())) > 0;) response.append(buffer, 0, count);
    close(peer);
    return response.substr(response.find(' ') + 1);
  }
  std::string post(const std::string& route, const std::string& body) const {
    return ask("POST", route, body, std::ssize(body));
  }

  // The route of a new terrain.
  std::string load(const std::string& recipe) const {
    const std::string response = post("terrains?path=a.toml", recipe);
    const std::size_t id = response.find(R"("id":")") + 6;
    return "terrains/" + response.substr(id, response.find('"', id) - id);
  }

 private:
  TempFolder folder_;
  std::FILE* pipe_;
  pid_t process_;
  int port_;
};

TEST(Limits, ARequestOnePastEachIsRefusedAndNoRowOfThePageIsUntried) {
  auto untried = stated_limits();
  for (const Limit& limit : command_limits()) untried.erase(limit.row);
  const CappedStudio studio;
  const std::string terrain = studio.load(kLand);
  const auto refusal = [](const char* status, Count most) {
    return testing::AllOf(StartsWith(status), HasSubstr(std::to_string(most)));
  };

  const Count side = untried.at("samples a side of a preview");
  untried.erase("samples a side of a preview");
  const std::string samples = terrain + "/samples?west=0&south=0&width=8000&height=8&rows=2&columns=";
  EXPECT_THAT(studio.ask("GET", samples + std::to_string(side), "", 0), StartsWith("200"));
  EXPECT_THAT(studio.ask("GET", samples + std::to_string(side + 1), "", 0), refusal("400", side));
  EXPECT_THAT(studio.ask("POST", "terrains?path=b.toml", kLand, untried.at("bytes in an edited recipe")),
              StartsWith("200"));

  const Count instances = untried.at("instances in a view's request");
  untried.erase("instances in a view's request");
  const std::string plot = studio.load(kLand + "[[scatter]]\nname = 'a'\ndensity = 1e6\n") +
                           "/instances?kinds=1&west=0&south=0&north=40&east=";
  const auto east = [](Count count) { return std::to_string(double(count) / (100 * 40)); };
  EXPECT_THAT(studio.ask("GET", plot + east(instances - 1), "", 0), StartsWith("200"));
  EXPECT_THAT(studio.ask("GET", plot + east(instances + 1), "", 0), refusal("400", instances));

  const std::map<std::string, std::string> routes{{"bytes in an edited recipe", "terrains?path=a.toml"},
                                                  {"bytes in a dropped heightmap", "heightmaps?name=a.png"},
                                                  {"bytes in an export's options", "exports"},
                                                  {"bytes in a view's request", terrain + "/selection"}};
  for (const auto& [row, route] : routes) {
    const Count most = untried.at(row);
    EXPECT_THAT(studio.ask("POST", route, "", most + 1), refusal("413", most)) << row;
    untried.erase(row);
  }
  EXPECT_THAT(untried, testing::IsEmpty());
}

TEST(Limits, ARequestNestedAsDeepAsItsSizeAllowsIsRefused) {
  const CappedStudio studio;
  const std::string terrain = studio.load(kLand + town("radius = 100"));
  for (const char* route : {"/selection", "/cities/selection", "/cities/meshes"}) {
    EXPECT_THAT(studio.post(terrain + route, nested(131'072)), StartsWith("400")) << route;
  }
  EXPECT_THAT(studio.post("exports", R"({"path": "a.toml", "output": "a.png", "options": )" + nested(8000) + "}"),
              StartsWith("400"));
  EXPECT_THAT(studio.post("terrains?path=a.toml", kLand + "mask = " + nested(10'000)), HasSubstr("depth of 256"));
}

}  // namespace TEST_FILE
}  // namespace esker::test
