// A feathered import in its true place, and the land that erosion joins to it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/heightmap.h"
#include "ops/physical.h"
#include "support/files.h"

namespace esker::test {
namespace TEST_FILE {

using testing::HasSubstr;

constexpr double kCell = 60;
constexpr Index kColumns = 81;
constexpr Index kRows = 61;
const Extent kPlace{{1234, 5678}, {kCell * (kColumns - 1), kCell*(kRows - 1)}};

// Parallel valleys, 20 samples apart, which come in from the east and leave by the west.
float valleys(Index c, Index r) { return float(300 + 2 * c + 14 * std::abs(r % 20 - 10)); }

class ExtendedSurvey : public testing::Test {
 protected:
  // Ends within the import's layer.
  std::string laid(const std::string& world, const std::string& land, auto height) const {
    Raster samples(kColumns, kRows);
    for (Index r = 0; r < kRows; ++r) {
      for (Index c = 0; c < kColumns; ++c) samples(c, r) = height(c, r);
    }
    const auto writer = create_heightmap(folder_ / "survey.r32", {kColumns, kRows, kPlace, {kCell, kCell}});
    writer->write(samples.view());
    writer->commit();
    return fmt::format(
        "[world]\n{}\n[[layer]]\n{}\n[[layer]]\nname = 'survey'\nop = 'import'\npath = '{}'\nfeather = 1500\n", world,
        land, (folder_ / "survey.r32").string());
  }

  TempFolder folder_;
};

const std::string kJoined = kErode + "keep = 'survey'\n" + kRivers;

Window window_of(const Extent& place, const Grid& grid) {
  const auto column = [&](double x) { return Index(std::llround(grid.column_at(x))); };
  const auto row = [&](double y) { return Index(std::llround(grid.row_at(y))); };
  const Vec2 far = place.origin + place.size;
  return {column(place.origin.x), row(far.y), column(far.x) - column(place.origin.x) + 1,
          row(place.origin.y) - row(far.y) + 1};
}

// The most by which water stands higher on a part of the land than it would if that part were alone.
float added_flooding(const Raster& land, const Window& part) {
  Raster alone(part.width, part.height);
  for (Index r = 0; r < part.height; ++r) std::copy_n(land.view().crop(part).row(r), part.width, &alone(0, r));
  const Flood before(alone);
  const Flood after(land);
  float most = 0;
  for (Index r = 0; r < part.height; ++r) {
    for (Index c = 0; c < part.width; ++c) {
      most = std::max(most, after.level(part.column + c, part.row + r) - before.level(c, r));
    }
  }
  return most;
}

TEST_F(ExtendedSurvey, TheWorldLiesRoundItAndTheFeatherOutsideIt) {
  const Terrain terrain = load(laid("size = 10000", "op = 'constant'\nheight = 900", valleys));
  const Grid& grid = terrain.world().grid;
  EXPECT_EQ(grid.spacing(), (Vec2{kCell, kCell}));
  EXPECT_LT(length(grid.extent.center() - kPlace.center()), 2 * kCell);
  const Raster land = terrain.heights().read(grid, grid.whole());
  const Raster field = terrain.field("survey").read(grid, grid.whole());
  const Window own = window_of(kPlace, grid);
  for (Index r = 0; r < grid.rows; ++r) {
    for (Index c = 0; c < grid.columns; ++c) {
      const double away = kCell * std::hypot(std::max<Index>({own.column - c, c + 1 - own.end_column(), 0}),
                                             std::max<Index>({own.row - r, r + 1 - own.end_row(), 0}));
      ASSERT_EQ(field(c, r) == 1, away == 0) << c << ", " << r;
      if (away == 0) {
        ASSERT_EQ(land(c, r), valleys(c - own.column, r - own.row));
      } else if (away > 1510) {
        ASSERT_EQ(land(c, r), 900);
      }
    }
  }
  // The ridges are 140 m high, and do not run on as streaks.
  const auto span = [&](Index c) { return statistics_of(land.view().crop({c, own.row + 10, 1, 41})).range.span(); };
  EXPECT_GT(span(own.column - 1), 100);
  EXPECT_LT(span(own.column - 14), 15);
}

TEST_F(ExtendedSurvey, ACollarIsFeatheredAndAHoleIsFilled) {
  const auto holed = [](Index c, Index r) {
    return c + r < 40 || (std::abs(c - 50) < 3 && std::abs(r - 30) < 3) ? kVoid : valleys(c, r);
  };
  const Terrain terrain = load(laid("", "op = 'constant'\nheight = 900", holed));
  const Grid& grid = terrain.world().grid;
  const Raster land = terrain.heights().read(grid, window_of(kPlace, grid));
  const Raster field = terrain.field("survey").read(grid, window_of(kPlace, grid));
  for (Index r = 0; r < kRows; ++r) {
    for (Index c = 0; c < kColumns; ++c) {
      ASSERT_EQ(field(c, r) == 1, c + r >= 40) << c << ", " << r;
      ASSERT_TRUE(std::isnan(holed(c, r)) || land(c, r) == valleys(c, r)) << c << ", " << r;
    }
  }
  EXPECT_EQ(land(0, 0), 900) << "the corner is 1.7 km from the ground";
  EXPECT_NEAR(land(50, 30), valleys(50, 30), 30);
}

TEST_F(ExtendedSurvey, ItsValleysRunOnThroughHigherLandAndAreFedFromIt) {
  const Terrain terrain =
      load(laid("size = 11000", "op = 'noise'\nwavelength = 6000\namplitude = 500\nbase = 700", valleys) + kJoined);
  const Grid& grid = terrain.world().grid;
  const Raster land = terrain.heights().read(grid, grid.whole());
  const Window own = window_of(kPlace, grid);
  for (Index r = 0; r < kRows; ++r) {
    for (Index c = 0; c < kColumns; ++c) ASSERT_EQ(land(own.column + c, own.row + r), valleys(c, r));
  }
  EXPECT_EQ(added_flooding(land, own), 0);
  const Flood flood(land);
  for (const Index valley : {10, 30, 50}) {
    EXPECT_GT(flood.cells(own.end_column() - 2, own.row + valley), 100) << valley;
  }
  EXPECT_TRUE(terrain.features("lakes", {})->items.empty());

  const Grid fine{grid.extent, 2 * grid.columns - 1, 2 * grid.rows - 1};
  EXPECT_LT(added_flooding(terrain.heights().read(fine, fine.whole()), window_of(kPlace, fine)), 1);
  const Window seam{own.column - 9, own.row - 7, 23, 19};
  EXPECT_TRUE(same_bits(terrain.heights().read(grid, seam).view(), land.view().crop(seam)));
}

TEST_F(ExtendedSurvey, AFeatherThatCannotBeLaidIsAnError) {
  const std::string recipe = laid("", "op = 'constant'", valleys);
  EXPECT_THAT(error_of(recipe + "voids = 'keep'"), HasSubstr("cannot keep its voids"));
  EXPECT_THAT(error_of(recipe.substr(0, recipe.rfind("1500")) + "1e7"), HasSubstr("cells wide"));
  EXPECT_THAT(error_of(laid("center = [1, 42]", "op = 'constant'", valleys)), HasSubstr("no coordinate system"));
}

TEST(RealSurvey, ThePyreneesKeepTheirSamplesAndGainNoLake) {
  const std::filesystem::path file = real_data("dems/pyrenees.tif");
  if (!exists(file)) GTEST_SKIP() << "needs " << file;
  const std::string import = "[[layer]]\nname = 'survey'\nop = 'import'\npath = '" + file.string() + "'\n";
  const Terrain alone = load(import);
  const Raster survey = alone.heights().read(alone.world().grid, alone.world().grid.whole());
  const Terrain terrain = load(
      "[[layer]]\nop = 'noise'\ntype = 'ridged'\nwavelength = '30 km'\namplitude = 2400\n"
      "base = 800\n" +
      import + "feather = '10 km'\n" + kJoined);
  const Grid& grid = terrain.world().grid;
  const Raster land = terrain.heights().read(grid, grid.whole());
  const Window own = window_of(alone.world().grid.extent, grid);
  for (Index r = 0; r < own.height; ++r) {
    ASSERT_TRUE(std::equal(survey.view().row(r), survey.view().row(r) + own.width, land.view().crop(own).row(r))) << r;
  }
  EXPECT_EQ(added_flooding(land, own), 0);
  EXPECT_TRUE(terrain.features("lakes", {})->items.empty());
}

}  // namespace TEST_FILE
}  // namespace esker::test
