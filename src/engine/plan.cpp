#include "engine/plan.h"

#include <fmt/core.h>

#include "core/scratch.h"

namespace esker {

Plan::Plan(const Node& root, const Grid& grid, const Progress& progress, const Known* known) : known_(known) {
  add(root, grid, progress);
}

bool Plan::stays_within_known(const Window& window) const {
  const auto stage = known_ != nullptr ? stage_of_.find(known_->key) : stage_of_.end();
  return stage == stage_of_.end() || known_->samples.window().contains(windows_for(window).made[stage->second]);
}

std::size_t Plan::add(const Node& node, const Grid& grid, const Progress& progress) {
  const Hash key = mix_grid(node.key, grid);
  if (const auto found = stage_of_.find(key); found != stage_of_.end()) return found->second;
  const auto recall = [known = known_](View out, std::span<const ConstView>) {
    copy(known->samples.view().crop(out.window), out);
  };
  const bool is_known = known_ != nullptr && known_->key == key;
  Stage stage{&node, is_known ? Step{.run = recall} : node.on(node, grid, progress)};
  for (const Need& need : stage.step.needs) stage.inputs.push_back(add(*need.node, need.grid, progress));
  for (const std::size_t input : stage.inputs) stages_[input].last_user = stages_.size();
  stages_.push_back(std::move(stage));
  return stage_of_[key] = stages_.size() - 1;
}

Plan::Windows Plan::windows_for(const Window& block) const {
  Windows windows{std::vector<Window>(stages_.size()), std::vector<std::vector<Window>>(stages_.size())};
  windows.made.back() = block;
  for (std::size_t s = stages_.size(); s-- > 0;) {
    const Stage& stage = stages_[s];
    for (std::size_t i = 0; i < stage.inputs.size(); ++i) {
      const auto& widen = stage.step.needs[i].window;
      Window& made = windows.made[stage.inputs[i]];
      made = enclosing(made, windows.taken[s].emplace_back(widen ? widen(windows.made[s]) : windows.made[s]));
      if (double(made.width) * double(made.height) > double(kMostBlockSamples)) {
        const Blame blame = stage.node->blame ? *stage.node->blame : Blame{"a layer"};
        throw InputError(blame.where,
                         fmt::format("{} looks too far for this resolution: one block would need {} x {} samples, "
                                     "and the limit is {}",
                                     blame.label, made.width, made.height, kMostBlockSamples),
                         "use a smaller distance or a coarser resolution");
      }
    }
  }
  return windows;
}

Index Plan::block_side(const Window& window) const {
  constexpr Index kSmallest = 256;  // A few of these stay in a core's cache.
  constexpr Index kLargest = 1024;
  Index side = kSmallest;
  if (std::max(window.width, window.height) < side / 2) return side;  // It is one block, whatever the answer.
  for (const Stage& stage : stages_) side = std::max(side, stage.step.block_side);
  for (; side < kLargest; side *= 2) {
    const std::vector<Window> made = windows_for({window.column, window.row, side, side}).made;
    if (std::ranges::max(made, {}, &Window::samples).samples() <= 2 * side * side) break;
  }
  return side;
}

void Plan::run(View out) const {
  const Windows windows = windows_for(out.window);
  std::vector<Scratch> results(stages_.size());
  std::vector<ConstView> inputs;
  for (std::size_t s = 0; s < stages_.size(); ++s) {
    const Stage& stage = stages_[s];
    inputs.clear();
    for (std::size_t i = 0; i < stage.inputs.size(); ++i) {
      inputs.push_back(results[stage.inputs[i]].view().crop(windows.taken[s][i]));
    }
    // Only if its rows are whole vectors can the last step write straight to the caller's memory.
    if (s + 1 == stages_.size() && out.width() % kMaxLanes == 0) return stage.step.run(out, inputs);
    results[s] = Scratch(windows.made[s]);
    stage.step.run(results[s].view(), inputs);
    for (const std::size_t input : stage.inputs) {
      if (stages_[input].last_user == s) results[input] = Scratch();
    }
  }
  copy(results.back().view(), out);
}

}  // namespace esker
