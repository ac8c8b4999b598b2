#include "ops/erode/physical/streams.h"

#include "ops/erode/physical/unfolded.h"
#include "ops/planes/bends.h"

namespace esker::erosion::physical {
namespace {

// A stream is born once it drains this many cells, so that later levels can change its area but little, and this many
// squares a hillside long.
constexpr float kSourceCells = 44;
constexpr float kSourceHillsides = 2;
// Valley floors shed little water. Streams born there would run along the grid. Sums of it are exact.
constexpr float kFloorRunoff = 3.0F / 64;
// Cells about a planet's corner in which no stream is born. So no segment ever passes it on a side that is in doubt.
constexpr Index kCornerClearance = 2;
// Metres by which water falls from node to node, at the least.
constexpr double kLeastFall = 1e-6;

// Cells below a lake within which a river is less entrenched, or it would drain it.
constexpr float kLakeHold = 5;

// The cells that drain to a river or an outlet, as trees.
class Catchments {
 public:
  // Only a first level has a `mesh`. On the others, `rivers` has the lowest node of each cell, or null. The receiver of
  // those cells, and of outlets, is themselves.
  Catchments(const Country& country, int level, const Patch& patch, const Mesh* mesh, const Cells<Cell>& receiver,
             std::vector<const StreamNode*> rivers)
      : country_(country),
        patch_(patch),
        mesh_(mesh),
        shape_(patch.shape()),
        receiver_(receiver),
        rivers_(std::move(rivers)),
        cell_(country.lattice.cell(level)),
        cell_area_(float(country.lattice.grid(level).spacing().x * country.lattice.grid(level).spacing().y * 1e-6)),
        is_first_(mesh != nullptr),
        hops_(shape_.cells()),
        cells_(shape_.cells(), 1),
        shedding_(per_cell(shape_, [floor = patch.floor.data()](Index i) { return floor[i] > 0 ? kFloorRunoff : 1; })),
        main_donor_(shape_.cells(), -1) {}

  void add_spring(Cell i, const Plane& hillsides) { shedding_[i] += kSourceCells + 4 * source_at(i, hillsides); }

  // Water may end only where `is_end` holds. `is_before` breaks ties between cells.
  void gather(auto is_end, auto is_before, Cell most_hops) {
    sort();
    if (is_first_) discharge_ = cropped(patch_.runoff, patch_.window, patch_.window);
    if (is_first_)
      past_lake_ = per_cell(shape_, [&](Index i) { return patch_.height[i] > still(Cell(i)) ? kLakeHold : 0; });
    for (Cell i = 0; i < shape_.cells(); ++i) hops_[i] = receiver_[i] == i && is_end(i) ? 0 : most_hops + 1;
    for (auto i = order_.rbegin(); i != order_.rend(); ++i) hops_[*i] = hops_[receiver_[*i]] + 1;
    std::erase_if(order_, [&](Cell i) { return hops_[i] > most_hops; });
    for (const Cell i : order_) {
      const Cell next = receiver_[i];
      cells_[next] += cells_[i];
      if (hops_[i] == 1) continue;
      if (is_first_) past_lake_[next] = lesser(past_lake_[next], past_lake_[i] + 1);
      if (!discharge_.empty()) discharge_[next] += discharge_[i];
      shedding_[next] += shedding_[i];
      Cell& rival = main_donor_[next];
      if (rival < 0 || cells_[i] > cells_[rival] || (cells_[i] == cells_[rival] && is_before(rival, i))) rival = i;
    }
  }

  // Square kilometres that reach a cell over the ground, not counting the river in it.
  float area_at(Cell i) const { return cells_[i] * cell_area_; }

  // Streams grow upstream from their mouths.
  std::vector<Segment> grow(const Plane& hillsides) const {
    std::vector<Stream> streams;
    Cells<Cell> stream_at(shape_.cells(), -1);
    std::vector<Segment> segments;
    for (auto place = order_.rbegin(); place != order_.rend(); ++place) {
      const Cell i = *place;
      const Cell next = receiver_[i];
      if (shedding_[i] < kSourceCells || (hops_[i] > 1 && stream_at[next] < 0)) continue;
      const Stream below = hops_[i] > 1 ? streams[stream_at[next]] : mouth_of(i, hillsides);
      if (shedding_[i] < (is_first_ ? source_at(i, hillsides) : below.source)) continue;
      Stream stream = below;
      stream.node = node_at(i, below);
      if (is_first_ || below.node.floor == 0) stream.foot = stream.node;
      if (const std::optional<Link> way = link(i, next))
        segments.push_back({stream.node, moved(below.node, way->back)});
      stream_at[i] = Cell(streams.size());
      streams.push_back(stream);
    }
    return segments;
  }

 private:
  // A node, and what its whole stream takes from the mouth.
  struct Stream {
    StreamNode node;
    double base = 0;
    float most_area = 0;
    float source = 0;  // Cells.
    float runoff = 1;
    StreamNode foot;  // From which its trench is reckoned.
    float entrenchment = 0;
  };

  // From a cell to a neighbour, which may be kept far away.
  struct Link {
    Site step;
    Motion back;  // From there to beside the cell.
  };

  // Donors before their receivers.
  void sort() {
    Cells<std::int8_t> donors(shape_.cells(), 0);
    for (Cell i = 0; i < shape_.cells(); ++i) donors[receiver_[i]] += receiver_[i] != i ? 1 : 0;
    order_.reserve(shape_.cells());
    for (Cell start = 0; start < shape_.cells(); ++start) {
      for (Cell i = start; donors[i] == 0 && receiver_[i] != i; i = receiver_[i]) {
        order_.push_back(i);
        donors[i] = -1;
        --donors[receiver_[i]];
      }
    }
  }

  Site site_of(Cell i) const {
    return is_first_ ? mesh_->site_of(i)
                     : Site{patch_.window.column + i % shape_.width, patch_.window.row + i / shape_.width};
  }

  // None across the cut in a window that is unfolded about a corner. No tile keeps a segment that lies there.
  std::optional<Link> link(Cell from, Cell to) const {
    const Site start = site_of(from);
    const Site end = site_of(to);
    if (const Site step = end - start; std::abs(step.column) <= 1 && std::abs(step.row) <= 1) return Link{step};
    for (Index k = 0; k < 9 && is_first_; ++k) {
      const Site step{k % 3 - 1, k / 3 - 1};
      const Motion home = country_.lattice.way_home(0, start + step);
      if (home(start + step) == end) return Link{step, home.inverse()};
    }
    return {};
  }
  Site step_between(Cell from, Cell to) const { return link(from, to).value_or(Link()).step; }

  float runoff_at(Cell i) const {
    if (patch_.runoff.empty()) return 1;
    return is_first_ ? discharge_[i] / cells_[i] : patch_.runoff[i];
  }
  float still(Cell i) const { return patch_.still.empty() ? country_.sea : patch_.still[i]; }
  float source_at(Cell i, const Plane& hillsides) const {
    return kSourceHillsides * rough_exp2(2 * (hillsides[i] - rough_log2(cell_)));
  }
  // A model shows its own trenches.
  float entrenchment_at(Cell i) const {
    return country_.surveyed || country_.extends
               ? 0
               : lesser(country_.strength, 1) * entrenchment(patch_.steepness[i], patch_.rock[i]);
  }
  StreamNode placed(Cell i) const {
    const Site site = site_of(i);
    return {.column = site.column * kFixedCell, .row = site.row * kFixedCell};
  }

  Stream mouth_of(Cell i, const Plane& hillsides) const {
    const Cell next = receiver_[i];
    if (const StreamNode* trunk = is_first_ ? nullptr : rivers_[next]) {
      // No stream brings more water than its trunk carries.
      const float most = trunk->runoff * greater(trunk->area / area_at(i), 1);
      return {*trunk, trunk->uncut(),    trunk->area, source_at(i, hillsides), lesser(runoff_at(i), most),
              *trunk, entrenchment_at(i)};
    }
    // The line meets still water about where the ground does, but does not plunge with the bed.
    const float shore = greater(still(next), patch_.height[next]);
    StreamNode mouth = placed(next);
    mouth.surface = greater(patch_.height[next], shore - positive(patch_.height[i] - shore)) - kLeastFall;
    mouth.area = cells_[i] * cell_area_;
    mouth.runoff = runoff_at(i);
    return {mouth, shore, mouth.area, source_at(i, hillsides), mouth.runoff, mouth, entrenchment_at(i)};
  }

  StreamNode node_at(Cell i, const Stream& below) const {
    constexpr Fixed kSmoothing = kFixedCell * 6 / 25;  // Toward each neighbour on the stream, which hides the grid.
    constexpr double kLeastShare = 0.3;                // Of the ground's rise, that the water takes.
    const Site down = step_between(i, receiver_[i]);
    const Site up = main_donor_[i] < 0 ? Site() : step_between(i, main_donor_[i]);
    StreamNode node = placed(i);
    node.column += kSmoothing * (down.column + up.column);
    node.row += kSmoothing * (down.row + up.row);
    const auto east = float(down.column - up.column);
    const auto south = float(down.row - up.row);
    node.east = east / greater(norm(east, south), 1);
    node.south = south / greater(norm(east, south), 1);
    node.area = lesser(cells_[i] * cell_area_, below.most_area);
    node.runoff = is_first_ ? runoff_at(i) : below.runoff;
    const float fall = patch_.height[i] - greater(patch_.height[receiver_[i]], still(receiver_[i]));
    const float slope = greater(river_slope(patch_.steepness[i], node.area), 0.6F * fall / cell_);
    // A brook has a floor only in patches, and between them its hillsides meet.
    const float patch = mixed(0.12F, 1, ramp(ops::wander(25, 0.11F * below.node.bends), 0.1F, 0.7F));
    const float whole = greater(ramp(rough_log2(node.area), 0, 4), ramp(slope, 0.012F, 0.003F));
    const float widest = country_.sediment * floor_width(slope, node.area);
    // Its trunk's floor reaches up into it, or it would come out through a slot.
    const float run = cell_ * float(is_first_ ? 1 : hops_[i]);
    node.floor = between(below.foot.floor - 0.25F * run, widest * mixed(patch, 1, whole), widest);

    // A node may use what lies downstream only on the first level, which is made whole.
    const double ground = greater(patch_.height[i], still(i));
    const float grown = is_first_ ? 1 : ramp(shedding_[i] / below.source, 0.8F, 2.5F);  // A channel's head is shallow.
    const double sunk = patch_.height[i] > still(i) ? ground - grown * bank_height(node.area) : ground;
    double least = below.base + kLeastShare * (ground - below.base) + kLeastFall * hops_[i];
    if (is_first_ && hops_[i] > 1) {
      const double rise = ground - greater(patch_.height[receiver_[i]], still(receiver_[i]));
      least = below.node.uncut() + kLeastShare * std::max(rise, 0.0) + kLeastFall;
    }
    const double uncut = std::max(sunk, least);
    node.bank = positive(float(ground - uncut));

    // Likewise, the water in its trench keeps a share of that fall. It has none beside a mouth, or it would sink under
    // the sea too soon.
    const double lowest = below.foot.surface + kLeastShare * (uncut - below.foot.uncut());
    // It cuts down to meet an entrenched trunk, and the smaller it is, the more steeply.
    const float free = is_first_ ? ramp(past_lake_[i], 1, kLakeHold) : grown;
    const float wanted = free * greater(incision_depth(is_first_ ? entrenchment_at(i) : below.entrenchment, node.area),
                                        below.foot.incision - 0.018F * run * power(node.area, -0.35F));
    node.surface = below.node.floor == 0 ? uncut : std::max(uncut - wanted, lowest);
    node.incision = positive(float(uncut - node.surface));
    const float typical_size = node.size() * (is_first_ ? 1 : 2 * kSourceCells * cell_area_ / node.area);
    // Later levels lengthen a line. Only the first knows every step: near a corner, a window has a cut.
    const float step = is_first_ ? 1.15F * greater(norm(float(down.column), float(down.row)), 1) : 1.3F;
    node.bends = below.node.bends + step * cell_ / meander_length(typical_size);
    return node;
  }

  const Country& country_;
  const Patch& patch_;
  const Mesh* mesh_;
  Shape shape_;
  const Cells<Cell>& receiver_;
  std::vector<const StreamNode*> rivers_;
  float cell_;
  float cell_area_;
  bool is_first_;
  std::vector<Cell> order_;
  Cells<Cell> hops_;
  Cells<float> cells_;  // That drain through each.
  Plane shedding_;      // The same, with valley floors counting for less.
  Plane discharge_;     // The same by their runoff, on a first level that has any.
  Plane past_lake_;     // Cells from a lake upstream, on a first level.
  Cells<Cell> main_donor_;
};

}  // namespace

std::vector<Segment> with_new_streams(const Country& country, int level, const Patch& patch, const Plane& hillsides) {
  const Shape shape = patch.shape();
  std::vector<const StreamNode*> rivers(shape.cells());
  Outlets ends(shape.cells(), 0);
  for (const Segment& segment : patch.segments) {
    const Cell i = patch.cell_of(segment.from);
    if (rivers[i] == nullptr || rank_of(segment.from) < rank_of(*rivers[i])) rivers[i] = &segment.from;
    ends[i] = 1;
  }
  Plane surface(shape);
  for (Cell i = 0; i < shape.cells(); ++i) {
    const float still = patch.still.empty() ? country.sea : patch.still[i];
    surface[i] = greater(patch.height[i], still);
    if (patch.height[i] > still) continue;
    ends[i] = 1;
    rivers[i] = nullptr;
  }
  country.lattice.mark_edge(level, patch.window, ends);

  const Unfolded unfolded(country.lattice, level, patch.window);
  const Plane draws = country.lattice.draws(level, patch.window, Purpose::routing);
  Cells<Cell> receiver = unfolded.receivers(surface, ends, draws, kCornerClearance);
  for (Cell i = 0; i < shape.cells(); ++i) {
    const StreamNode* trunk = rivers[receiver[i]];
    if (trunk != nullptr && trunk->uncut() >= surface[i]) receiver[i] = i;
  }
  Catchments catchments(country, level, patch, nullptr, receiver, std::move(rivers));
  catchments.gather([&](Cell i) { return ends[i] != 0; }, std::bind_front(&Unfolded::is_before, &unfolded), kMostHops);
  const std::vector<Segment> born = catchments.grow(hillsides);

  Outlets fed(shape.cells(), 0);  // By a river from another cell, or from another node of the same.
  for (const std::vector<Segment>* list : {&patch.segments, &born}) {
    for (const Segment& segment : *list) {
      if (const Cell i = patch.cell_of(segment.to); i >= 0) fed[i] = 1;
    }
  }
  std::vector<Segment> all;
  all.reserve(patch.segments.size() + born.size());
  for (Segment segment : patch.segments) {
    const Cell i = patch.cell_of(segment.from);
    if (const float lost = segment.from.area - 2 * catchments.area_at(i); fed[i] == 0 && lost > 0) {
      segment.from.area = 2 * catchments.area_at(i);
      segment.gain += 0.999F * lost;
    }
    all.push_back(segment);
  }
  all.insert(all.end(), born.begin(), born.end());
  return all;
}

std::vector<Segment> first_rivers(const Country& country, const Mesh& mesh, const Patch& patch,
                                  const Cells<Cell>& receiver, const Plane& hillsides, std::span<const Cell> springs) {
  Catchments catchments(country, 0, patch, &mesh, receiver, {});
  for (const Cell i : springs) catchments.add_spring(i, hillsides);
  catchments.gather([](Cell /*i*/) { return true; }, std::less(), mesh.shape().cells());
  return catchments.grow(hillsides);
}

}  // namespace esker::erosion::physical
