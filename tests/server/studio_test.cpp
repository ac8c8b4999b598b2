#include "server/studio/studio.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <set>

#include "commands/reference.h"
#include "engine/bake_cache.h"
#include "ops/registry.h"
#include "support/program.h"
#include "support/recipes.h"

namespace esker::test {
namespace TEST_FILE {

namespace fs = std::filesystem;
using namespace server;
using namespace server::studio;
using Json = nlohmann::json;
using Words = std::map<std::string, std::string>;
using testing::HasSubstr;
using testing::Not;

const std::string kHills = "[world]\nsize = 1024\nresolution = 33\n[[layer]]\nop = 'noise'\nwavelength = 500\n";
const std::string kGrid = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2\n3 4\n";

std::string eroded(int amplitude) {
  return fmt::format("{}amplitude = {}\n[[layer]]\nop = 'erode'\nbake = 65\n", kHills, amplitude);
}
std::string importing(const std::string& path) { return "[[layer]]\nop = 'import'\npath = '" + path + "'\n"; }
std::string packed(const Raster& raster) {
  return {reinterpret_cast<const char*>(raster.samples().data()), raster.samples().size_bytes()};
}
Json json_of(const Response& response) { return Json::parse(response.body); }

bool comes_true(const std::function<bool()>& fact) {
  for (int wait = 0; wait < 6000; ++wait) {
    if (fact()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

// The studio's folder is "in", and "out" lies beside it.
class Page {
 public:
  Page() {
    fs::create_directory(disk / "out");
    disk.write("out/secret.asc", kGrid);
    disk.write("out/secret.toml", kHills);
  }

  Response ask(const std::string& method, const std::string& route, const Words& query = {},
               const std::string& body = "", Words headers = {}) {
    headers.emplace("host", "localhost:80");
    return server.answer({method, "/api/" + route, query, headers},
                         [&](std::size_t most) { return body.size() <= most ? std::optional(body) : std::nullopt; });
  }
  Response edit(const std::string& text, Words query = {}) {
    query.emplace("path", "a.toml");
    return ask("POST", "terrains", query, text);
  }
  std::string id_of(const std::string& text) { return json_of(edit(text)).at("id"); }
  Response samples(const std::string& id, Words query = {}) {
    query.insert(
        {{"west", "0"}, {"south", "0"}, {"width", "1024"}, {"height", "1024"}, {"columns", "33"}, {"rows", "33"}});
    return ask("GET", "terrains/" + id + "/samples", query);
  }
  Response build(const std::string& output, const Words& options = {}) {
    return ask("POST", "exports", {}, Json{{"path", "a.toml"}, {"output", output}, {"options", options}}.dump());
  }

  TempFolder disk;
  fs::path in = fs::create_directory(disk / "in") ? disk / "in" : "";
  Server server{{}};
  // Its builds run until they are cancelled.
  Studio studio{server,
                {in, "", source_file(""), "1", [](const auto&, const auto&, const Progress& progress, const auto&) {
                   comes_true([&] { return progress.report("waiting", 0.5), false; });
                 }}};
};

TEST(Studio, TheSessionHasTheOpsOfTheCommandLineAndEveryExample) {
  const Json session = json_of(Page().ask("GET", "session"));
  Json ops = Json::parse(ops_json(ops::registry()));
  for (Json& op : ops) {
    if (op["name"] == "erode") op["parameters"][0]["preferred"] = "physical";
  }
  EXPECT_EQ(session["ops"], ops);
  EXPECT_EQ(session["keys"]["top"][1]["name"], "seed");
  EXPECT_EQ(session["examples"][0]["summary"],
            "High mountains that ice has carved, with forested valleys, lakes, scree and snow.");
}

TEST(Studio, SamplesOfAnyPartAreThoseOfABuild) {
  Page page;
  const Terrain terrain = load(kHills);
  const Grid& grid = terrain.world().grid;
  const std::string id = page.id_of(kHills);
  EXPECT_EQ(page.samples(id).body, packed(build(kHills)));
  const Words part{{"west", "256"},   {"south", "512"}, {"width", "512"},  {"height", "256"},
                   {"columns", "17"}, {"rows", "9"},    {"field", "slope"}};
  EXPECT_EQ(page.samples(id, part).body, packed(terrain.heights().read(grid, {8, 8, 17, 9})) +
                                             packed(terrain.field("slope").read(grid, {8, 8, 17, 9})));
}

TEST(Studio, WaterAndColoursFollowTheHeights) {
  Page page;
  const std::string id = page.id_of(
      "world = {sea_level = 5}\nlayer = [{op = 'constant', height = 2}]\n"
      "material = [{name = 'a', color = '#616263', variation = 0}]");
  EXPECT_EQ(page.samples(id, {{"columns", "2"}, {"rows", "2"}, {"water", "true"}, {"colors", "true"}}).body,
            packed(Raster(2, 2, 2)) + packed(Raster(2, 2, 3)) + "abcabcabcabc");
}

TEST(Studio, LandWithNoMaterialsHasTheColoursOfABuild) {
  Page page;
  std::string expected = packed(build(kHills));
  const Raster colors = build_field(kHills, "color");
  for (const float color : colors.samples()) {
    for (const int shift : {16, 8, 0}) expected += char(int(color) >> shift);
  }
  EXPECT_EQ(page.samples(page.id_of(kHills), {{"colors", "true"}}).body, expected);
}

TEST(Studio, AModelIsReadOnlyInsideTheFolder) {
  Page page;
  page.disk.write("out/tree.glb", "glTF");
  page.disk.write("in/tree.glb", "glTF");
  fs::create_symlink(page.disk / "out/tree.glb", page.in / "link.glb");
  const auto planting = [](const std::string& model) {
    return kHills + "[[scatter]]\nname = 'tree'\nmodel = '" + model + "'\n";
  };
  EXPECT_EQ(page.edit(planting("tree.glb")).status, 200);
  for (const std::string& model :
       std::vector<std::string>{"../out/tree.glb", "../out/none.glb", "link.glb", page.disk / "out/tree.glb"}) {
    EXPECT_EQ(page.edit(planting(model)).status, 403) << model;
    page.disk.write("in/a.toml", planting(model));
    EXPECT_EQ(page.build("level", {{"for", "godot"}}).status, 403) << model;
  }
}

TEST(Studio, OnlyACoarseRequestGetsTheDraftsRivers) {
  Page page;
  const std::string rivers = kHills + "[[layer]]\nop = 'rivers'\nwidth = 100\nbake = ";
  const std::string id = page.id_of(rivers + "161");
  EXPECT_EQ(page.samples(id).body, packed(build(rivers + "129")));
  EXPECT_EQ(page.samples(id, {{"columns", "161"}, {"rows", "161"}}).body,
            packed(build(rivers + "161", {.resolution = Resolution{161}})));
}

TEST(Studio, APhaseIsThatShareOfTheLoop) {
  Page page;
  const std::string sea = "[world]\nsize = 1024\nresolution = 33\n[[layer]]\nop = 'ocean'\nloop = 40\n";
  const Json terrain = json_of(page.edit(sea));
  EXPECT_EQ(terrain["loop"], 40);
  EXPECT_EQ(page.samples(terrain["id"], {{"phase", "0.25"}}).body, packed(build(sea + "time = 10")));
}

TEST(Studio, AnEditAndItsUndoingGiveTheBytesOfAColdRunEveryTime) {
  Page page;
  const std::array cold{packed(build(eroded(100))), packed(build(eroded(150)))};
  ASSERT_NE(cold[0], cold[1]);
  const std::string first = page.id_of(eroded(100));
  page.ask("POST", "terrains/" + first + "/pin", {{"pinned", "true"}});
  for (int round = 0; round < 10; ++round) {
    EXPECT_EQ(page.samples(page.id_of(eroded(150))).body, cold[1]);
    EXPECT_EQ(page.samples(page.id_of(eroded(100))).body, cold[0]);
  }
  EXPECT_EQ(page.samples(first).body, cold[0]);
  EXPECT_EQ(page.studio.terrains().bakes().made(), 2);
}

TEST(Studio, EditingALayerAfterErosionRepeatsNoErosion) {
  Page page;
  const std::string text = eroded(100) + "[[layer]]\nop = 'terrace'\nstep = ";
  const std::string before = page.samples(page.id_of(text + "10")).body;
  const std::string after = page.samples(page.id_of(text + "20")).body;
  EXPECT_NE(before, after);
  EXPECT_EQ(after, packed(build(text + "20")));
  EXPECT_EQ(page.studio.terrains().bakes().made(), 1);
}

TEST(Studio, AFaultHasItsPlaceAndTheLastGoodTerrainStays) {
  Page page;
  const std::string id = page.id_of(kHills);
  for (int edit = 0; edit < 20; ++edit) {
    const Response response = page.edit(kHills + "  octave = 3\n");
    EXPECT_EQ(response.status, 400);
    EXPECT_EQ(json_of(response)["line"], 7);
    EXPECT_EQ(json_of(response)["column"], 3);
  }
  EXPECT_EQ(page.samples(id).status, 200);
  for (int edit = 0; edit < 20; ++edit) page.id_of(kHills);
  EXPECT_EQ(page.samples(id).status, 410);
}

TEST(Studio, ANewerEditCancelsTheWorkOfItsOwnChannelOnly) {
  const TempFolder disk;
  const Folder folder(disk.path());
  Terrains terrains(folder);
  const Lease older = terrains.load({"a.toml", eroded(100), "edit", 1});
  const Lease pinned = terrains.load({"a.toml", kHills, "edit", 2});
  const Lease other = terrains.load({"a.toml", kHills, "other", 1});
  terrains.pin(pinned.id, true);
  const Lease again = terrains.lease(older.id);
  EXPECT_TRUE(*older.cancel);
  EXPECT_FALSE(*again.cancel);
  const Lease newest = terrains.load({"a.toml", kHills, "edit", 4});
  EXPECT_THROW(terrains.load({"a.toml", kHills, "edit", 3}), Cancelled);
  const Grid& grid = again.live->recipe().world.grid;
  EXPECT_THROW(again.terrain().heights().read(grid, grid.whole(), again.progress()), Cancelled);
  EXPECT_EQ(terrains.bakes().made(), 0);
  EXPECT_FALSE(*pinned.cancel || *other.cancel || *newest.cancel);
}

TEST(Studio, AnImportIsReadAgainOnceItChanges) {
  Page page;
  const Words corners{{"west", "5"},    {"south", "5"},   {"width", "10"},
                      {"height", "10"}, {"columns", "2"}, {"rows", "2"}};
  const auto first_height = [&] { return page.samples(page.id_of(importing("a.asc")), corners).body.substr(0, 4); };
  page.disk.write("in/a.asc", kGrid);
  EXPECT_EQ(first_height(), packed(Raster(1, 1, 1)));
  page.disk.write("in/a.asc", std::string(kGrid).replace(kGrid.find("1 2"), 1, "77"));
  EXPECT_EQ(first_height(), packed(Raster(1, 1, 77)));
}

TEST(Studio, ASaveKeepsPermissionsAndNeverReplacesAnotherEdit) {
  Page page;
  const std::string text = "\xEF\xBB\xBF# é\r\n" + kHills;
  const fs::path file = page.disk.write("in/a.toml", text);
  fs::permissions(file, fs::perms(0640));
  const Json read = json_of(page.ask("GET", "recipe", {{"path", "a.toml"}}));
  EXPECT_EQ(read["text"], text);
  const Words edited{{"path", "a.toml"}, {"revision", read["revision"]}};
  const Json saved = json_of(page.ask("PUT", "recipe", edited, "# mine"));
  EXPECT_EQ(fs::status(file).permissions(), fs::perms(0640));
  EXPECT_EQ(json_of(page.ask("GET", "revision", edited))["revision"], saved["revision"]);
  EXPECT_EQ(page.ask("PUT", "recipe", edited, "# stale").status, 409);
  EXPECT_EQ(page.ask("PUT", "recipe", {{"path", "a.toml"}}, "# new").status, 409);
  EXPECT_EQ(bytes_of(file), "# mine");
  page.disk.write("in/a.toml", "# caf\xE9");
  EXPECT_THAT(page.ask("GET", "recipe", edited).body, HasSubstr("line 1 is not UTF-8"));
  page.disk.write("in/a.toml", std::string("\xFF\xFE#\0\xE9\0", 6));
  const Json wide = json_of(page.ask("GET", "recipe", edited));
  EXPECT_EQ(wide["text"], "#é");
  EXPECT_EQ(page.ask("PUT", "recipe", {{"path", "a.toml"}, {"revision", wide["revision"]}}, "#éé").status, 200);
}

TEST(Studio, AnExampleBringsItsFilesAndReplacesNone) {
  Page page;
  const fs::path mine = page.disk.write("in/alps.toml", "# mine");
  const Json planet = json_of(page.ask("POST", "start", {{"example", "regions"}}));
  EXPECT_THAT(planet["text"].get<std::string>(), HasSubstr("path = \"alps-2.toml\""));
  EXPECT_EQ(bytes_of(mine), "# mine");
  page.ask("POST", "start", {{"example", "detail"}});
  const Json second = json_of(page.ask("POST", "start", {{"example", "detail"}}));
  EXPECT_EQ(second["path"], "detail-2.toml");
  EXPECT_EQ(page.edit(second["text"]).status, 200);
  EXPECT_EQ(json_of(page.ask("GET", "files"))["heightmaps"], Json{"data/coarse.png"});
  EXPECT_EQ(page.ask("GET", "examples/downs.png").body.substr(1, 3), "PNG");
}

TEST(Studio, AnUploadedHeightmapStartsARecipe) {
  Page page;
  const std::string name = "a \"b\" \\ <c>.asc";
  EXPECT_EQ(json_of(page.ask("POST", "heightmaps", {{"name", name}}, kGrid))["path"], name);
  EXPECT_EQ(json_of(page.ask("POST", "heightmaps", {{"name", name}}, "other"))["path"], "a \"b\" \\ <c>-2.asc");
  const Json recipe = json_of(page.ask("POST", "start", {{"heightmap", name}}));
  EXPECT_EQ(json_of(page.edit(recipe["text"]))["extent"]["size"], Json({10, 10}));
  EXPECT_EQ(page.ask("POST", "heightmaps", {{"name", name + ".json"}}, "{}").status, 200);
  EXPECT_EQ(page.ask("POST", "heightmaps", {{"name", name + ".json"}}, "[]").status, 409);
}

TEST(Studio, AFileInDegreesOpensAsTheFlatWorldThatTheCommandMakes) {
  Page page;
  page.disk.write("out/globe.toml", "[planet]\n[[layer]]\nop = 'noise'\n");
  for (const std::string build : {"part.tif --resolution 3601 --bounds 7,46,8,47", "whole.tif --resolution 65"}) {
    ASSERT_EQ(esker(page.disk, "build out/globe.toml -o in/" + build).status, 0);
  }
  const auto opened = [&](const std::string& name) {
    return json_of(page.edit(json_of(page.ask("POST", "start", {{"heightmap", name}})).at("text")));
  };
  const Json part = opened("part.tif");
  EXPECT_TRUE(part["planet"].is_null());
  const Vec2 size = load_recipe(page.in / "part.tif").world.grid.extent.size;
  EXPECT_EQ(part["extent"]["size"], Json({size.x, size.y}));
  EXPECT_NEAR(size.y, 111e3, 15e3);
  EXPECT_EQ(opened("whole.tif")["planet"][0], 6378137);
  ASSERT_EQ(esker(page.disk, "build out/globe.toml --set planet.radius=1737400 --resolution 65 -o in/moon.tif").status,
            0);
  EXPECT_EQ(opened("moon.tif")["planet"][0], 1737400);
}

TEST(Studio, ARawFileOpensAndOneThatNeedsAKeyGetsARecipeToPutItIn) {
  Page page;
  const auto text_for = [&](const std::string& name, std::size_t bytes) -> std::string {
    EXPECT_EQ(page.ask("POST", "heightmaps", {{"name", name}}, std::string(bytes, '\1')).status, 200);
    return json_of(page.ask("POST", "start", {{"heightmap", name}})).at("text");
  };
  EXPECT_EQ(page.edit(text_for("square.raw", 33 * 33 * 2)).status, 200);
  const std::string oblong = text_for("oblong.raw", 33 * 5 * 2);
  EXPECT_THAT(page.edit(oblong).body, HasSubstr("columns"));
  EXPECT_EQ(json_of(page.edit(oblong + "columns = 33\nrows = 5\nrange = [0, 9]"))["rows"], 5);
  EXPECT_EQ(json_of(page.ask("GET", "files"))["heightmaps"], Json({"oblong.raw", "square.raw"}));
}

TEST(Studio, PackedFilesOpenAndKeepTheirFormatUnderANumber) {
  Page page;
  page.disk.write("out/a.asc", kGrid);
  page.disk.write("out/b.asc", std::string(kGrid).replace(kGrid.find("xllcorner 0"), 11, "xllcorner 20"));
  const std::string pack = "cd out && gzip -k a.asc && python3 -m zipfile -c both.zip a.asc b.asc";
  ASSERT_EQ(shell(page.disk, pack).status, 0);
  page.disk.write("in/a.asc.gz", "another file");
  const auto columns_of = [&](const std::string& name) {
    const std::string bytes = bytes_of(page.disk / "out" / name);
    const std::string path = json_of(page.ask("POST", "heightmaps", {{"name", name}}, bytes)).at("path");
    return json_of(page.edit(json_of(page.ask("POST", "start", {{"heightmap", path}})).at("text"))).at("columns");
  };
  EXPECT_EQ(columns_of("a.asc.gz"), 2);
  EXPECT_EQ(columns_of("both.zip"), 4);
}

TEST(Studio, AnArcInfoGridIsListedAndNoneInAMosaicLeadsOutOfTheFolder) {
  Page page;
  fs::create_directories(page.in / "tiles/elev");
  page.disk.write("in/tiles/elev/hdr.adf", "");
  EXPECT_EQ(json_of(page.ask("GET", "files"))["heightmaps"], Json{"tiles/elev"});
  fs::create_symlink(page.disk / "out/secret.asc", page.in / "tiles/elev/w001001.adf");
  for (const char* path : {"tiles", "tiles/elev/hdr.adf"}) EXPECT_EQ(page.edit(importing(path)).status, 403) << path;
}

TEST(Studio, AMaskIsOfferedAsEachLayerReadsIt) {
  Page page;
  const Json terrain = json_of(page.edit(R"(
    layer = [{op = "constant", height = 50}, {op = "constant", name = "lift", height = 500, mask = ["wrapped", "spots"]}]
    field.low = [{op = "height", between = [0, 100]}]
    field.wrapped = [{op = "field", from = "low"}]
    field.spots = [{op = "constant", height = 1}])"));
  std::vector<std::string> by_layers;
  for (const Json& overlay : terrain["overlays"]) {
    if (!overlay["layer"].is_null()) by_layers.push_back(overlay["name"]);
  }
  ASSERT_THAT(by_layers, testing::ElementsAre("1.low", "1.wrapped"));
  const auto corners = [&](const std::string& name) {
    return page.samples(terrain["id"], {{"columns", "2"}, {"rows", "2"}, {"field", name}}).body;
  };
  EXPECT_EQ(corners("1.wrapped"), packed(Raster(2, 2, 550)) + packed(Raster(2, 2, 1)));
  EXPECT_EQ(corners("wrapped"), packed(Raster(2, 2, 550)) + packed(Raster(2, 2, 0)));
}

TEST(Studio, ACopyOfARecipeReplacesNone) {
  Page page;
  const fs::path own = page.disk.write("in/a.toml", "# own");
  EXPECT_EQ(json_of(page.ask("POST", "recipes", {{"path", "a.toml"}}, "# copy"))["path"], "a-2.toml");
  EXPECT_EQ(bytes_of(own) + bytes_of(page.in / "a-2.toml"), "# own# copy");
  for (const char* name : {"run.sh", "../out/new.toml", ".hidden.toml"}) {
    EXPECT_EQ(page.ask("POST", "recipes", {{"path", name}}, "x").status, 403) << name;
  }
}

TEST(Studio, OnlyAFreshUploadCanBeWithdrawn) {
  Page page;
  page.disk.write("in/own.asc", kGrid);
  for (const char* name : {"own.asc", "fresh.asc", "edited.asc", "twice.asc", "twice.asc"}) {
    page.ask("POST", "heightmaps", {{"name", name}}, kGrid);
  }
  page.disk.write("in/edited.asc", "other");
  for (const std::string name : {"own.asc", "fresh.asc", "edited.asc", "twice.asc"}) {
    EXPECT_EQ(page.ask("POST", "withdraw", {{"path", name}}).status, 204);
    EXPECT_EQ(exists(page.in / name), name != "fresh.asc") << name;
  }
  EXPECT_EQ(page.ask("POST", "withdraw", {{"path", "../out/secret.asc"}}).status, 403);
}

TEST(Studio, NoPathLeadsOutOfTheFolder) {
  Page page;
  page.disk.write("in/a.toml", kHills);
  fs::create_directory(page.disk / "out/deep");
  fs::create_directory_symlink("../out", page.in / "door");
  fs::create_directory_symlink("../out/deep", page.in / "deep");
  for (const char* name : {"secret.toml", "secret.asc", "new.toml", "new.asc"}) {
    fs::create_symlink(page.disk / "out" / name, page.in / (std::string("link-") + name));
  }
  const std::string absolute = (page.disk / "out/").string();
  for (const std::string way :
       {"../out/", "x/../../out/", "door/", "deep/../", "x/../door/", "link-", absolute.c_str()}) {
    SCOPED_TRACE(way);
    EXPECT_EQ(page.ask("GET", "recipe", {{"path", way + "secret.toml"}}).status, 403);
    EXPECT_EQ(page.ask("GET", "revision", {{"path", way + "secret.toml"}}).status, 403);
    EXPECT_EQ(page.ask("PUT", "recipe", {{"path", way + "new.toml"}}, kHills).status, 403);
    EXPECT_EQ(page.ask("POST", "heightmaps", {{"name", way + "new.asc"}}, kGrid).status, 403);
    EXPECT_EQ(page.ask("POST", "start", {{"heightmap", way + "secret.asc"}}).status, 403);
    EXPECT_EQ(page.edit(kHills, {{"path", way + "new.toml"}}).status, 403);
    EXPECT_EQ(page.build(way + "new.asc").status, 403);
    EXPECT_EQ(page.edit(importing(way + "secret.asc")).status, 403);
    EXPECT_EQ(page.edit(kHills + "[[field.f]]\nop = 'import'\npath = '" + way + "secret.asc'").status, 403);
    EXPECT_EQ(page.edit("[[layer]]\nop = 'import'\npath = ['a.asc', '" + way + "secret.asc']").status, 403);
    EXPECT_EQ(page.edit("[planet]\n[[region]]\nat = [0, 0]\npath = '" + way + "secret.toml'").status, 403);
    EXPECT_EQ(page.edit(kHills + "[[city]]\npath = '" + way + "secret.asc'").status, 403);
    EXPECT_EQ(page.edit(kHills + "[[layer]]\nop = 'path'\npath = '" + way + "secret.asc'").status, 403);
    page.disk.write("in/inner.toml", importing(way + "secret.asc"));
    EXPECT_EQ(page.edit("[planet]\n[[region]]\nat = [0, 0]\npath = 'inner.toml'").status, 403);
  }
  EXPECT_EQ(page.edit(kHills + "[[field.f]]\nop = 'import'\npath = '..\\out\\secret.asc'").status, 403);
  page.disk.write("in/inner.toml", "[[layer]]\nop = 'import'\npath = 'door\\secret.asc'");
  EXPECT_EQ(page.edit("[planet]\n[[region]]\nat = [0, 0]\npath = 'inner.toml'").status, 403);
  EXPECT_THAT(page.ask("GET", "files").body, Not(HasSubstr("secret")));
  EXPECT_EQ(std::distance(fs::directory_iterator(page.disk / "out"), {}), 3);
}

TEST(Studio, NoIncludedRecipeOrDrawingLeadsOutOfTheFolder) {
  const std::string line = R"({"type": "LineString", "coordinates": [[100, 100], [900, 900]]})";
  const auto including = [](const std::string& path) { return "[[layer]]\nop = 'recipe'\npath = '" + path + "'\n"; };
  const auto drawing = [](const std::string& path) {
    return "[[layer]]\nop = 'path'\nprofile = 'ridge'\npath = '" + path + "'\n";
  };
  Page page;
  fs::create_directory(page.in / "parts");
  for (const std::string folder : {"out/", "in/"}) page.disk.write(folder + "secret.geojson", line);
  page.disk.write("in/secret.toml", kHills);
  fs::create_directory_symlink("../out", page.in / "door");
  for (const char* name : {"secret.toml", "secret.geojson"}) {
    fs::create_symlink(page.disk / "out" / name, page.in / (std::string("link-") + name));
  }
  // Each way is tried from the recipe itself, from a field, from two includes down, and through a link to the first.
  page.disk.write("in/outer.toml", including("parts/inner.toml"));
  fs::create_symlink("outer.toml", page.in / "alias.toml");
  const auto statuses = [&](const std::string& way) {
    std::set<int> found;
    for (const bool draws : {false, true}) {
      const auto naming = [&](const std::string& from) {
        return draws ? drawing(from + "secret.geojson") : including(from + "secret.toml");
      };
      page.disk.write("in/parts/inner.toml", naming(way.starts_with('/') ? way : "../" + way));
      const std::string in_field = naming(way).replace(0, 9, "[[field.f]]");
      for (const std::string& layer : {naming(way), in_field, including("outer.toml"), including("alias.toml")}) {
        const int status = page.edit(kHills + layer).status;
        found.insert(status);
        page.disk.write("in/a.toml", kHills + layer);
        if (status != 200) found.insert(page.build("a.png").status);
      }
    }
    return found;
  };
  EXPECT_EQ(statuses(""), std::set{200});
  for (const std::string& way : std::vector<std::string>{"../out/", "door/", "link-", page.disk / "out/"}) {
    EXPECT_EQ(statuses(way), std::set{403}) << way;
  }
  // Nor can a variable name a file, which the check of the folder would not see.
  const Response hidden = page.edit("[variables]\nfile = '../out/secret.toml'\n" + kHills + including("$file"));
  EXPECT_THAT(hidden.body, HasSubstr("cannot be a variable"));
}

TEST(Studio, ARecipeThatIncludesItselfIsAFault) {
  Page page;
  const std::string text = kHills + "[[layer]]\nop = 'recipe'\npath = './a.toml'\n";
  page.disk.write("in/a.toml", text);
  const Response response = page.edit(text);
  EXPECT_EQ(response.status, 400);
  EXPECT_THAT(response.body, HasSubstr("includes itself"));
}

TEST(Studio, AnOverlayNamesTheLineOfItsLayerAfterAnIncludedRecipe) {
  Page page;
  page.disk.write("in/part.toml", "[[layer]]\nop = 'terrace'\n[[layer]]\nop = 'blur'\nmask = 'slope'\n");
  const Json terrain = json_of(
      page.edit(kHills + "[[layer]]\nop = 'recipe'\npath = 'part.toml'\n[[layer]]\nop = 'blur'\nmask = 'slope'\n"));
  Json places = Json::array();
  for (const Json& overlay : terrain.at("overlays")) {
    if (!overlay["layer"].is_null()) places.push_back(overlay["layer"]["place"]);
  }
  EXPECT_EQ(places, Json::parse("[null, [10, 1]]"));
}

TEST(Studio, LabelsCountLayersAsTheTextDoes) {
  Page page;
  page.disk.write("in/part.toml", "[[layer]]\nop = 'terrace'\n[[layer]]\nop = 'blur'\nmask = 'slope'\n");
  const std::string part = "[[layer]]\nop = 'recipe'\npath = 'part.toml'\n";
  const std::string text = kHills + part + part + "[[layer]]\nop = 'blur'\nmask = 'slope'\n";
  const Json terrain = json_of(page.edit(text));
  Json labels = Json::array();
  for (const Json& overlay : terrain.at("overlays")) {
    if (!overlay["layer"].is_null()) labels.push_back(overlay["layer"]["label"]);
  }
  EXPECT_EQ(labels, Json({"blur (part.toml:3)", "blur (part.toml:3, use 2)", "blur (layer 4)"}));
  EXPECT_THAT(
      page.edit(text + "[[field.f]]\nop = 'field'\nfrom = 'foam'\n[[layer]]\nop = 'ocean'\nenabled = false\n").body,
      HasSubstr("layer at a.toml:19 (ocean)"));
}

TEST(Studio, AFaultInAnIncludedRecipeIsAtTheLayerThatIncludesIt) {
  Page page;
  page.disk.write("in/good.toml", "[[layer]]\nop = 'terrace'\n[[layer]]\nop = 'blur'\n");
  page.disk.write("in/outer.toml", "[[layer]]\nop = 'recipe'\npath = 'bad.toml'\n");
  const auto laying = [](const std::string& file) { return "[[layer]]\nop = 'recipe'\npath = '" + file + "'\n"; };
  for (const char* slip : {"op = 'blur'\nradios = 2", "op = 'noise'\nmask = 'nothing'", "op = 'blur'\nradius ="}) {
    page.disk.write("in/bad.toml", std::string("[[layer]]\n") + slip + "\n");
    for (const char* file : {"bad.toml", "outer.toml"}) {
      const Json fault = Json::parse(page.edit(kHills + laying("good.toml") + laying(file)).body);
      EXPECT_EQ(fault["line"], 12) << slip << file;
      EXPECT_THAT(fault["cause"].get<std::string>(), testing::StartsWith("bad.toml:3: "));
    }
  }
}

TEST(Studio, NoSideFileOrOutputLeadsOutOfTheFolder) {
  Page page;
  page.disk.write("in/a.asc", kGrid);
  page.disk.write("in/a.toml", importing("a.asc"));
  fs::create_directories(page.in / "game/textures");
  for (const char* link : {"b.png.json", "c_x0_y0.png", ".d.png.journal", ".g.glb.series", "game/textures/e.png"}) {
    fs::create_symlink(page.disk / "out/new", page.in / link);
  }
  for (const char* output : {"b.png", "c.png", "d.png", "g.glb", "game", ".", ".git/a.png"}) {
    EXPECT_EQ(page.build(output).status, 403) << output;
  }
  EXPECT_THAT(page.build("a.asc").body, HasSubstr("would replace"));
  EXPECT_THAT(page.build("f.png", {{"set", "layer.1.path=../out/secret.asc"}}).body, HasSubstr("no option"));
  EXPECT_EQ(page.edit(importing("a.asc")).status, 200);
  fs::create_symlink(page.disk / "out/secret.toml", page.in / "a.PRJ");
  EXPECT_EQ(page.edit(importing("a.asc")).status, 403);
  EXPECT_EQ(page.build("f.png").status, 403);
  page.disk.write("in/a.toml", kHills + "[[city]]\npath = 'a.shp'");
  EXPECT_EQ(page.edit(kHills + "[[city]]\npath = 'a.shp'").status, 403);
  EXPECT_EQ(page.build("game-tiles", {{"for", "3dtiles"}}).status, 403);
}

TEST(Studio, OnlyItsOwnPageMayAskAndOnlyWithinLimits) {
  Page page;
  const Words file{{"path", "a.toml"}};
  for (const Words& headers : {Words{{"host", "other.test"}}, Words{{"origin", "http://localhost:81"}},
                               Words{{"origin", "null"}}, Words{{"sec-fetch-site", "cross-site"}}}) {
    EXPECT_EQ(page.ask("PUT", "recipe", file, kHills, headers).status, 403);
  }
  EXPECT_EQ(page.ask("PUT", "recipe", file, std::string(kMostRecipeBytes + 1, '#')).status, 413);
  for (const char* name : {"run.sh", "package.json", "a.png.json", ".cargo/config.toml"}) {
    EXPECT_EQ(page.ask("PUT", "recipe", {{"path", name}}, "x").status, 403) << name;
    EXPECT_EQ(page.ask("POST", "heightmaps", {{"name", name}}, "x").status, 403) << name;
  }
  EXPECT_TRUE(fs::is_empty(page.in));
  const std::string id = page.id_of(kHills);
  for (const Words& query : {Words{{"columns", "2050"}}, Words{{"rows", "1"}}, Words{{"width", "0"}},
                             Words{{"west", "nan"}}, Words{{"south", "1e300"}}, Words{{"field", "\xFF"}}}) {
    EXPECT_EQ(page.samples(id, query).status, 400) << query.begin()->first;
  }
  EXPECT_EQ(page.ask("POST", "exports", {}, "[1").status, 400);
  EXPECT_THAT(page.samples(id).headers["Content-Security-Policy"], HasSubstr("default-src 'self'"));
}

TEST(Studio, AnExportTellsItsProgressAndCanBeCancelled) {
  Page page;
  page.disk.write("in/a.toml", kHills);
  const std::string route = "exports/" + json_of(page.build("a.png"))["id"].get<std::string>();
  EXPECT_TRUE(comes_true([&] { return json_of(page.ask("GET", route))["share"] == 0.5; }));
  EXPECT_EQ(page.build("b.png").status, 409);
  page.ask("POST", route + "/cancel");
  EXPECT_TRUE(comes_true([&] { return json_of(page.ask("GET", route))["state"] == "cancelled"; }));
  EXPECT_EQ(page.build("b.png").status, 200);
}

// `esker studio`, for as long as this lives.
class Program {
 public:
  Program(const TempFolder& folder, const std::string& input) {
    fs::create_directories(data_ / "studio");
    data_.write("studio/index.html", "");
    const fs::path report = data_.write("report", "");
    process_ =
        std::stoi(shell(folder, fmt::format("ESKER_DATA='{}' {} studio {} --no-open --json --port 0 >'{}' & echo $!",
                                            data_.path().string(), kEsker, input, report.string()))
                      .out);
    if (comes_true([&] { return bytes_of(report).ends_with('\n'); })) port_ = Json::parse(bytes_of(report))["port"];
  }
  ~Program() { kill(process_, SIGTERM); }

  Json ask(const std::string& line, const std::string& body = "") const {
    const int connection = socket(AF_INET, SOCK_STREAM, 0);
    const sockaddr_in address{AF_INET, htons(port_), {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(connection, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    const auto request =
        fmt::format("{} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{}", line, body.size(), body);
    EXPECT_EQ(write(connection, request.data(), request.size()), std::ssize(request));
    std::string reply;
    std::array<char, 4096> bytes{};
    for (ssize_t count = 0; (count = read(connection, bytes.data(), bytes.size())) > 0;)
      reply.append(bytes.data(), count);
    close(connection);
    return Json::parse(reply.substr(reply.find("\r\n\r\n")));
  }

  // Its last state.
  Json build(const std::string& path, const std::string& output, const Words& options) const {
    const std::string id =
        ask("POST /api/exports", Json{{"path", path}, {"output", output}, {"options", options}}.dump()).at("id");
    Json state;
    comes_true([&] { return (state = ask("GET /api/exports/" + id))["state"] != "running"; });
    return state;
  }

 private:
  TempFolder data_;
  pid_t process_ = 0;
  int port_ = 0;
};

TEST(Studio, AnExportHasTheBytesOfTheCommandLines) {
  const TempFolder folder;
  const Program program(folder, "new.toml");
  EXPECT_EQ(program.ask("GET /api/session")["recipe"], "new.toml");
  const Json state = program.build("new.toml", "page/land.png", {{"resolution", "33"}, {"range", "-900,900"}});
  EXPECT_THAT(state["messages"].dump(), HasSubstr("33 x 33"));
  program.build("new.toml", "page/game", {{"resolution", "33"}, {"for", "unity"}});
  fs::create_directory(folder / "line");
  ASSERT_EQ(esker(folder, "build new.toml -o line/land.png --resolution 33 --range -900,900").status, 0);
  ASSERT_EQ(esker(folder, "build new.toml -o line/game --resolution 33 --for unity").status, 0);
  const Finished difference = shell(folder, "diff -r -x .esker-parts line page");  // It holds the files' times.
  EXPECT_EQ(difference.status, 0) << difference.out;
  EXPECT_THAT(program.build("new.toml", "a.png", {{"lods", "2"}})["fault"].dump(), HasSubstr("no effect"));
}

const Words kExportValues{
    {"resolution", "129"}, {"range", "-9000,9000"}, {"tile", "129"},    {"window", "0,0,129,129"}, {"levels", "0-0"},
    {"bounds", "0,0,9,9"}, {"field", "slope"},      {"frames", "1"},    {"max-error", "9"},        {"lods", "1"},
    {"print-size", "50"},  {"normals", "directx"},  {"features", "way"}};

std::string output_for(const Json& kind, int number) {
  return std::to_string(number) + (kind["extensions"].empty() ? "" : kind["extensions"][0].get<std::string>());
}

TEST(Studio, EveryKindOfExportTakesTheOptionsThatItOffers) {
  const TempFolder folder;
  const std::string rest =
      "[[layer]]\nop = 'path'\nname = 'way'\npoints = [[1, 1], [8, 8]]\n"
      "[[city]]\nat = [80, 60]\nradius = 200\nsteepest = 60\n"
      "[[scatter]]\nname = 'erratic'\ndensity = 1e-6\n";
  folder.write("flat.toml",
               "[world]\nresolution = 129\nwrap = true\n[[layer]]\nop = 'ocean'\nloop = 9\nbake = 65\n" + rest);
  folder.write("planet.toml", "[planet]\n[[layer]]\nop = 'noise'\nwavelength = '3000 km'\n" + rest);
  const Program program(folder, "");
  const Json session = program.ask("GET /api/session");
  int count = 0;
  for (const Json& kind : session["exports"]) {
    for (const std::string world : {"flat", "planet"}) {
      Words options = kind["keys"];
      for (const Json& option : kind["options"]) {
        if (option[world]) options[option["name"]] = kExportValues.at(option["name"]);
      }
      if (kind["label"] == "Unreal") options["tile"] = "127", options["window"] = "0,0,127,127";
      if (kind["label"] == "Instances, as CSV") options["features"] = "erratic";
      if (kind["label"] == "Godot") options["tile"] = "128";
      if (kind["label"] == "binary glTF" && world == "flat") options["features"] = "roads";
      if (options.empty() && kind[world]) continue;
      const Json state = program.build(world + ".toml", output_for(kind, ++count), options);
      EXPECT_EQ(state["state"], kind[world] ? "done" : "failed") << kind["label"] << world << state["fault"];
      if (!kind[world]) {
        EXPECT_THAT(state["fault"].dump(), HasSubstr(world == "flat" ? "needs a planet" : "needs a flat world"));
      }
    }
  }
  EXPECT_GT(count, 40);
}

TEST(Studio, AFaultHasItsOptionAndItsWaysOutAsData) {
  const TempFolder folder;
  folder.write("a.toml", kHills);
  const Program program(folder, "");
  const Words asked{{"for", "unity"}, {"resolution", "100"}};
  const Json fault = program.build("a.toml", "game", asked)["fault"];
  EXPECT_EQ(fault["key"], "resolution");
  EXPECT_EQ(fault["hint"], "use --resolution 65 or --resolution 129");
  ASSERT_EQ(fault["choices"].dump(), R"([[["resolution","65"]],[["resolution","129"]]])");
  const Json tiled =
      program.build("a.toml", "game", {{"for", "godot"}, {"resolution", "513"}, {"tile", "100"}})["fault"];
  EXPECT_EQ(tiled["choices"].dump(), R"([[["tile","64"]],[["tile","128"]]])");
  EXPECT_EQ(program.build("a.toml", "a.png", {{"lods", "2"}})["fault"]["key"], "lods");
  const Json request{{"path", "a.toml"}, {"output", "a.png"}, {"options", {{"tile", "many"}}}};
  EXPECT_EQ(program.ask("POST /api/exports", request.dump())["key"], "tile");
}

}  // namespace TEST_FILE
}  // namespace esker::test
