// Water that has left a drawn river or a lake runs on as any would: down the steepest way, and over the lowest pass of
// each small hollow. A priority flood (Barnes et al. 2014) from where it leaves visits just those cells.
#include <queue>

#include "core/maths.h"
#include "ops/water/drawn/draft.h"

namespace esker::drawn {
namespace {

using Cell = Land::Cell;

class Onward {
 public:
  explicit Onward(Draft& draft) : draft_(draft), land_(draft.land), owners_(land_.cells()) {
    for (std::size_t k = 0; k < draft.lakes.size(); ++k) {
      for (const Vec2 point : draft.lakes[k].shore.rings()[0]) {
        land_.each_about(land_.cell_at(point), [&](Cell cell) { owners_[cell] = {.lake = k}; });
      }
    }
    for (std::size_t r = 0; r < draft.rivers.size(); ++r) claim(r);
  }

  void from_river(std::size_t r) {
    const DraftRiver& river = draft_.rivers[r];
    const Stake& last = river.stakes.back();
    // It must cut a way out of a lake of erosion's that it has come to from below.
    const bool has_arrived = last.still > hydrology::kDry && last.level >= last.still - 0.01;
    if (river.trunk || last.lake || has_arrived || std::isnan(last.ground)) return;
    if (land_.on_edge(land_.cell_at(last.at))) return;
    const Vec2 ahead = unit_of(last.at - river.stakes[river.stakes.size() - 2].at);
    const Source source{
        {last.at},  last.at + ahead * (2.2 * land_.spacing()), last.level, last.area, river.sketch, mix(river.id, 1),
        river.width};
    if (add(source)) draft_.rivers[r].trunk = {draft_.rivers.size() - 1, 0};
  }

  void from_lake(std::size_t k) {
    const DraftLake& lake = draft_.lakes[k];
    const auto leaves = [&](const DraftRiver& river) {
      return river.stakes.back().lake != k && std::ranges::count(river.stakes, std::optional(k), &Stake::lake) > 0;
    };
    if (std::ranges::any_of(draft_.rivers, leaves)) return;
    const Ring& ring = lake.shore.rings()[0];
    const double out = 2 * lake.beach + 2.2 * land_.spacing();
    std::optional<std::size_t> best;
    double lowest = HUGE_VAL;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec2 beyond = ring[i] + outward(ring, i) * out;
      const double height =
          lake.ground[0][i] + land_.ground(beyond) + land_.ground(ring[i] + outward(ring, i) * (3 * out));
      const Owner& owner = owners_[land_.cell_at(beyond)];
      if (!(height < lowest) || owner.river || owner.lake || lake.shore.inland(beyond) < out / 2) continue;
      if (!land_.is_in_world(beyond)) continue;
      lowest = height;
      best = i;
    }
    if (!best) return;
    const Vec2 way = outward(ring, *best);
    const Vec2 inside = ring[*best] - way * std::min(draft_.step, 0.3 * lake.shore.girth());
    add({{inside, ring[*best] + way * (out / 2)},
         ring[*best] + way * out,
         lake.level,
         lake.area,
         lake.sketch,
         mix(lake.id, 1)});
  }

 private:
  struct Owner {
    std::optional<Junction> river;
    std::optional<std::size_t> lake;
  };
  struct Source {
    std::vector<Vec2> line;  // As far as `start`.
    Vec2 start;
    double level = 0;
    double area = 0;
    std::size_t sketch = 0;
    Hash id = 0;
    std::optional<double> width;
  };
  struct End {
    Cell cell = 0;
    std::optional<Vec2> at;  // If it is on other water.
    std::optional<Junction> trunk;
    std::optional<std::size_t> joins;
  };

  void claim(std::size_t r) {
    const std::vector<Stake>& stakes = draft_.rivers[r].stakes;
    for (std::size_t i = 0; i < stakes.size(); ++i) {
      land_.each_about(land_.cell_at(stakes[i].at), [&](Cell cell) {
        if (!owners_[cell].lake) owners_[cell].river = {r, i};
      });
    }
  }

  // The water at a cell that takes the flow, if there is any. `level` is the flow's own there.
  std::optional<End> water_at(Cell cell, double level, const Source& source) const {
    const Vec2 at = land_.position(cell);
    if (const auto& river = owners_[cell].river) {
      return End{cell, draft_.rivers[river->river].stakes[river->stake].at, river};
    }
    if (const auto& lake = owners_[cell].lake) {
      const Shore& shore = draft_.lakes[*lake].shore;
      const Ring& ring = shore.rings()[0];
      const auto nearest = std::ranges::min_element(ring, {}, [&](Vec2 point) { return length(point - at); });
      return End{cell, *nearest - outward(ring, nearest - ring.begin()) * std::min(draft_.step, 0.3 * shore.girth())};
    }
    const double ground = land_.ground(cell);
    if (land_.on_edge(cell) || !(ground > draft_.brief.sea - 0.02 * land_.spacing())) return End{cell};
    if (draft_.found == nullptr) return {};
    const double lake = draft_.found->lake_at(at);
    if (ground < lake)
      return lake <= source.level && ground < lake - 0.02 * land_.spacing() ? std::optional(End{cell}) : std::nullopt;
    // It takes some way to come down from a rim, and then into the trench of one of erosion's rivers.
    const double fallen = 0.1 * length(at - source.start) - std::max(0.0, source.level - land_.ground(source.start));
    for (const std::size_t near : draft_.found->near(at, land_.spacing())) {
      const Found::Node& node = (*draft_.found)[near];
      if (fallen < node.incision + node.bank) continue;
      if (node.area >= std::max(8.0 * draft_.found->least_area(), 0.1 * source.area) && node.surface < level - 0.3) {
        return End{.cell = cell, .at = node.at, .joins = near};
      }
    }
    return {};
  }

  // Water that lies as high as the source's may be what feeds it.
  bool is_upstream(Cell cell, double level) const {
    const Owner& owner = owners_[cell];
    if (owner.lake) return draft_.lakes[*owner.lake].level >= level;
    return owner.river && draft_.rivers[owner.river->river].stakes[owner.river->stake].level >= level;
  }

  // A hollow that is too deep to cut a way out of ends it. `rivers` fills that with a lake.
  End flood(const Source& source, std::map<Cell, Cell>& parents) const {
    const double deepest = 0.08 * land_.relief();
    using Visit = std::tuple<double, double, Cell>;  // Among equals, the farthest ahead comes first.
    std::priority_queue<Visit, std::vector<Visit>, std::greater<>> front;
    Cell pit = land_.cell_at(source.start);
    parents[pit] = pit;
    front.emplace(0, 0, pit);
    const Vec2 ahead = source.start - source.line.back();
    // A river that ends deep in the ground cuts on, and does not turn back beside itself.
    const bool is_sunk = land_.ground(pit) > source.level + 3;
    const double backward = is_sunk && source.line.size() == 1 ? 0.3 / length(ahead) : 0;
    while (!front.empty()) {
      const Cell cell = std::get<2>(front.top());
      front.pop();
      if (land_.ground(pit) < source.level + 3 && land_.ground(cell) > land_.ground(pit) + deepest) break;
      if (land_.ground(cell) < land_.ground(pit)) pit = cell;
      if (!is_upstream(cell, source.level)) {
        if (auto end = water_at(cell, std::min<double>(source.level, land_.ground(pit)), source)) return *end;
      }
      land_.each_about(cell, [&](Cell next) {
        if (is_upstream(next, source.level) || !parents.try_emplace(next, cell).second) return;
        const double behind = -dot(land_.position(next) - source.start, ahead);
        const double height = land_.ground(next) + backward * std::max(behind, 0.0);
        front.emplace(std::isnan(height) ? -HUGE_VAL : height, behind, next);
      });
    }
    return {pit};
  }

  bool add(const Source& source) {
    std::map<Cell, Cell> parents;
    const End end = flood(source, parents);
    std::vector<Vec2> way;
    if (end.at) way.push_back(*end.at);
    for (Cell cell = end.cell; parents[cell] != cell; cell = parents[cell]) way.push_back(land_.position(cell));
    if (way.empty() && source.line.size() == 1 && !land_.on_edge(end.cell)) return false;
    way.push_back(source.start);
    way.insert(way.end(), source.line.rbegin(), source.line.rend());
    std::ranges::reverse(way);
    way = smoothed(std::move(way), 3, false);

    std::vector<Vec2> line;
    for (std::size_t i = 0; i + 1 < way.size(); ++i) {
      const double parts = std::ceil(length(way[i + 1] - way[i]) / draft_.step);
      for (Index k = 0; k < Index(parts); ++k) line.push_back(way[i] + (way[i + 1] - way[i]) * (double(k) / parts));
    }
    line.push_back(way.back());
    const auto passes = int(std::min(maths::square(land_.spacing() / draft_.step), 200.0));
    draft_.rivers.push_back({.kind = Course::Kind::onward,
                             .sketch = source.sketch,
                             .id = source.id,
                             .width = source.width,
                             .stakes = stakes_along(draft_, smoothed(std::move(line), passes, false)),
                             .trunk = end.trunk,
                             .joins = end.joins});
    // Until it is graded.
    double level = source.level;
    for (Stake& stake : draft_.rivers.back().stakes) stake.level = level = std::min(level - 1e-6, stake.ground);
    claim(draft_.rivers.size() - 1);
    return true;
  }

  Draft& draft_;
  const Land& land_;
  std::vector<Owner> owners_;
};

}  // namespace

void lead_onward(Draft& draft) {
  Onward onward(draft);
  for (std::size_t r = 0, drawn = draft.rivers.size(); r < drawn; ++r) onward.from_river(r);
  for (std::size_t k = 0; k < draft.lakes.size(); ++k) onward.from_lake(k);
}

}  // namespace esker::drawn
