// How much land drains through each stake and each lake.
#include "core/maths.h"
#include "ops/water/drawn/draft.h"

namespace esker::drawn {
namespace {

// What the land gives each stake, river by river, and then each lake.
std::vector<double> gains_of(const Draft& draft) {
  const Land& land = draft.land;
  std::vector<std::int32_t> sinks(land.cells(), -1);
  std::int32_t count = 0;
  for (const DraftRiver& river : draft.rivers) {
    for (const Stake& stake : river.stakes) {
      const auto claim = [&](Land::Cell cell) { sinks[cell] = sinks[cell] < 0 ? count : sinks[cell]; };
      if (land.is_in_world(stake.at) && !(stake.ground <= draft.brief.sea))
        land.each_about(land.cell_at(stake.at), claim);
      ++count;
    }
  }
  for (const DraftLake& lake : draft.lakes) {
    for (const Vec2 point : lake.shore.rings()[0]) {
      land.each_about(land.cell_at(point), [&](Land::Cell cell) { sinks[cell] = count; });
    }
    ++count;
  }
  return land.catchments(sinks, count);
}

// Square kilometres that a river drains at the least, so that it shows from its source on.
double least_area(const Draft& draft, const DraftRiver& river) {
  constexpr double kSourceWidth = 5;  // Metres.
  const double world = draft.brief.bounded || draft.plot.period() ? draft.brief.world.extent.longer_side() : HUGE_VAL;
  const double width = std::min(kSourceWidth, world / 200) * (river.kind == Course::Kind::drawn ? 1 : 0.6);
  return maths::square(width / draft.usual_width());
}

}  // namespace

void size_by_flow(Station& station, double width) {
  station.half = width / 2;
  station.depth = std::min(0.3 * maths::pow(width, 0.54), 0.3 * width);  // After Leopold & Maddock 1953.
  station.bank = 0.8 * station.depth;
  station.floor = station.half + std::min(2.2 * width, 12 * std::sqrt(width));
}

void find_flows(Draft& draft) {
  const std::vector<double> gains = gains_of(draft);
  std::vector<std::size_t> firsts{0};
  firsts.reserve(draft.rivers.size() + 1);
  for (const DraftRiver& river : draft.rivers) firsts.push_back(firsts.back() + river.stakes.size());
  std::vector<double> joining(firsts.back());
  std::vector<std::vector<int>> orders(draft.rivers.size());  // Of each one's tributaries.
  std::vector<double> inflows(draft.lakes.size());
  for (const std::size_t r : draft.from_sources()) {
    DraftRiver& river = draft.rivers[r];
    double area = 0;
    for (std::size_t i = 0; i < river.stakes.size(); ++i) {
      Stake& stake = river.stakes[i];
      area += gains[firsts[r] + i] + joining[firsts[r] + i];
      const bool leaves = i > 0 && river.stakes[i - 1].lake && stake.lake != river.stakes[i - 1].lake;
      if (leaves) {
        const std::size_t lake = *river.stakes[i - 1].lake;
        area += gains[firsts.back() + lake] + inflows[lake];
        draft.lakes[lake].area = area;
      }
      area = std::max({area, stake.passing, least_area(draft, river)});
      stake.area = area;
    }
    // It widens over some way, and not at one stake.
    std::vector<double> widths(river.stakes.size());
    std::ranges::transform(river.stakes, widths.begin(), [&](const Stake& stake) {
      return river.width.value_or(draft.usual_width() * std::sqrt(stake.area));
    });
    widths = smoothed(std::move(widths), 12, false);
    for (std::size_t i = 0; i < widths.size(); ++i) size_by_flow(river.stakes[i], widths[i]);

    // Strahler's order, or what Horton's law of areas gives if that is more.
    const int highest = orders[r].empty() ? 0 : std::ranges::max(orders[r]);
    const int own = std::max(int(std::floor(maths::log(area / 0.25) / maths::log(4.5) + 0.8)), 1);
    river.order = std::max(own, highest + (std::ranges::count(orders[r], highest) > 1 ? 1 : 0));
    if (river.trunk) {
      joining[firsts[river.trunk->river] + river.trunk->stake] += area;
      orders[river.trunk->river].push_back(river.order);
    } else if (const std::optional<std::size_t> lake = river.stakes.back().lake) {
      inflows[*lake] += area;
    }
  }
  for (std::size_t k = 0; k < draft.lakes.size(); ++k) {
    draft.lakes[k].area = std::max(draft.lakes[k].area, gains[firsts.back() + k] + inflows[k]);
  }
}

}  // namespace esker::drawn
