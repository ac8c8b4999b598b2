// The library as other programs meet it.
#include <cmath>

#include "fixtures.h"

namespace {

using namespace fixtures;
using testing::HasSubstr;

TEST(Programs, TheManualQuotesThemWhole) {
  for (const std::string name : {"chunks.cpp", "ground.c"}) {
    const std::string program = file_bytes(source("examples/programs/" + name));
    ASSERT_FALSE(program.empty());
    EXPECT_THAT(file_bytes(source("docs/library.md")), HasSubstr("\n" + program + "```\n"));
  }
}

TEST(Programs, ChunksFindsTheSummitsOfTheCommandLinesWindows) {
  const Folder folder;
  const fs::path recipe =
      folder.write("a.toml", "seed = 7\nlayer = [{op = 'noise', type = 'ridged', amplitude = 900}]");
  std::ostringstream expected;
  expected.precision(2);
  for (int x = 0; x < 4; ++x) {
    const std::string bytes = built(recipe, "--resolution 4001 --window " + std::to_string(64 * x) + ",0,65,65");
    std::vector<float> samples(65 * 65);
    bytes.copy(reinterpret_cast<char*>(samples.data()), samples.size() * sizeof(float));
    expected << "chunk " << x << ": " << (x == 0 ? 9 : 3) << " new, summit " << std::fixed << std::ranges::max(samples)
             << " m\n";
  }
  EXPECT_EQ(output_of("'" ESKER_CHUNKS "'"), expected.str());
}

TEST(Programs, GroundFindsTheHeightOfAPlane) {
  const Folder folder;
  const fs::path plane = folder.write("a.r32", bytes_of({20, 21, 22, 10, 11, 12, 0, 1, 2}));  // x + 10 y
  EXPECT_EQ(output_of("'" ESKER_GROUND "' '" + plane.string() + "' 0.25 1.5"), "15.25 m\n");
  EXPECT_THAT(output_of("(! '" ESKER_GROUND "' missing.toml 0 0 2>&1)"), HasSubstr("cannot read missing.toml"));
}

TEST(Programs, TheLibraryExportsOnlyItsApi) {
  const std::string header = file_bytes(source("include/esker/esker.h"));
  std::istringstream symbols(output_of("nm -DCj --defined-only '" ESKER_LIBRARY "'"));
  int c_functions = 0;
  for (std::string name; std::getline(symbols, name);) {
    if (name.starts_with("esker_")) {
      EXPECT_NE(header.find(" " + name + "("), std::string::npos) << name;
      ++c_functions;
    } else {
      EXPECT_THAT(name, testing::ContainsRegex("^((typeinfo|typeinfo name|vtable) for )?esker::v1::"));
      EXPECT_THAT(name, testing::Not(testing::ContainsRegex("^esker::v1::(Inside|[A-Za-z]+::State)::")));
    }
  }
  EXPECT_GT(c_functions, 50);
}

}  // namespace
