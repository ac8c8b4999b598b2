// One export, made by several processes that see the same folder. All run the same export. The coordinator's journal
// deals out the parts that it lacks; a worker's makes those that it is given, and stops the export there. The
// coordinator takes the workers' lines into its journal and goes on alone, as a resumed build that finds every part
// ready.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "core/geometry.h"

namespace esker {

// Numbers of parts that are best made together.
using Batch = std::vector<Index>;

struct Assignment {
  std::string stage;
  std::string known;  // Lines of the journal: what earlier stages measured.
  Batch parts;
};

// How a worker's export ends.
struct AssignmentDone : std::exception {
  explicit AssignmentDone(std::string made) : lines(std::move(made)) {}
  std::string lines;
};

// While it lives, a journal that this thread opens is a coordinator's or a worker's.
class Cluster {
 public:
  // Has each batch made by a worker, in any order, and passes on each worker's lines.
  using Dispatch =
      std::function<void(const std::string& stage, const std::string& known, const std::vector<Batch>& batches,
                         const std::function<void(const std::string& lines)>& take)>;

  explicit Cluster(Dispatch coordinator) : dispatch(std::move(coordinator)) {}
  explicit Cluster(const Assignment& worker) : assignment(&worker) {}
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster() { current_ = outer_; }

  static const Cluster* current() { return current_; }
  static bool is_worker() { return current_ != nullptr && current_->assignment != nullptr; }

  const Dispatch dispatch;
  const Assignment* const assignment = nullptr;

 private:
  static inline thread_local const Cluster* current_ = nullptr;
  const Cluster* outer_ = std::exchange(current_, this);
};

}  // namespace esker
