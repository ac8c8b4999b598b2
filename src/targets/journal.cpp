#include "targets/journal.h"

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <sstream>

#include "engine/node.h"
#include "formats/companions.h"
#include "formats/provenance.h"
#include "platform/output_file.h"
#include "platform/output_guards.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

// Changes whenever the file does, so a file replaced just before a kill is not taken for the one on record.
Hash stamp_of(const fs::path& file) {
  std::error_code missing;
  return mix(0, file_size(file, missing), last_write_time(file, missing).time_since_epoch().count());
}

Hash versioned(Hash key) { return mix_text(key, ESKER_VERSION); }

std::uint64_t bits(double number) { return std::bit_cast<std::uint64_t>(number); }
double number(std::uint64_t bits) { return std::bit_cast<double>(bits); }

// Nearly equal squares, each worth a task of its own.
std::vector<Window> parts_of(const Window& window) {
  constexpr Index kSide = 2048;
  const auto side_of = [](Index samples) { return ceil_div(samples, std::max<Index>(samples / kSide, 1)); };
  const Index width = side_of(window.width);
  const Index height = side_of(window.height);
  std::vector<Window> parts;
  for (Index row = window.row; row < window.end_row(); row += height) {
    for (Index column = window.column; column < window.end_column(); column += width) {
      parts.push_back(overlap(window, {column, row, width, height}));
    }
  }
  return parts;
}

struct Made {
  Hash key = 0;
  Hash stamp = 0;
};

}  // namespace

struct Journal::State {
  fs::path path;
  std::mutex mutex;
  std::ofstream out;
  std::optional<NameLock> hold;
  std::map<std::string, Made> made;  // By path from the journal's folder.
  std::map<Hash, Statistics> measured;
  std::set<std::string> asked;
  std::set<Hash> asked_measures;
  Index kept = 0;
  const Cluster* cluster = Cluster::current();
  // A coordinator's are what every worker must know. A worker's are all that it has made: it never touches the file.
  std::string lines;

  bool is_worker() const { return cluster != nullptr && cluster->assignment != nullptr; }

  // Locks the state. A coordinator's first use of a folder that exists also shuts other builds out, and reads the file.
  std::unique_lock<std::mutex> enter() {
    std::unique_lock lock(mutex);
    std::error_code unknown;
    if (hold || is_worker() || (path.has_parent_path() && !exists(path.parent_path(), unknown))) return lock;
    hold.emplace(path, path.has_parent_path() ? "to " + path.parent_path().string() : "to this folder");
    take_all(std::ifstream(path));
    return lock;
  }

  void take_all(std::istream&& in) {
    for (std::string line; std::getline(in, line);) take(line);
  }

  std::string name_of(const fs::path& file) const {
    return file.lexically_normal().lexically_proximate(path.lexically_normal().parent_path());
  }

  bool has(std::span<const fs::path> files, Hash key) const {
    return std::ranges::all_of(files, [&](const fs::path& file) {
      const auto known = made.find(name_of(file));
      return known != made.end() && known->second.key == key && known->second.stamp == stamp_of(file);
    });
  }

  bool has_files() const {
    return std::ranges::any_of(made, [&](const auto& file) {
      std::error_code unknown;
      return exists(path.parent_path() / file.first, unknown);
    });
  }

  // A name's line breaks are stored as zero bytes, which no name has.
  static std::string line(std::string name, Made file) {
    std::ranges::replace(name, '\n', '\0');
    return fmt::format("file {:x} {:x} {}\n", file.key, file.stamp, name);
  }
  static std::string line(Hash key, const Statistics& s) {
    return fmt::format("statistics {:x} {:x} {:x} {:x} {:x} {:x} end\n", key, bits(s.range.low), bits(s.range.high),
                       bits(s.sum), s.valid, s.voids);
  }

  // A line that a kill cut short matches nothing, and its work is done again.
  // Returns the name of the file, if the line is of one.
  std::string take(const std::string& text) {
    std::istringstream words(text);
    std::string kind;
    std::string rest;
    Hash key = 0;
    words >> kind >> std::hex >> key;
    if (kind == "file") {
      Hash stamp = 0;
      if (!std::getline((words >> stamp).ignore(), rest)) return "";
      std::ranges::replace(rest, '\0', '\n');
      made[rest] = {key, stamp};
      return rest;
    }
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    std::uint64_t sum = 0;
    Index valid = 0;
    Index voids = 0;
    if (words >> low >> high >> sum >> valid >> voids >> rest && rest == "end") {
      measured[key] = {{number(low), number(high)}, number(sum), valid, voids};
    }
    return "";
  }

  void take_from_hand(const std::string& text) {
    const std::scoped_lock lock(mutex);
    std::istringstream in(text);
    for (std::string line; std::getline(in, line);) {
      const std::string name = take(line);
      if (name.empty()) continue;
      const fs::path file = path.parent_path() / name;
      const std::ifstream opened(file);  // Which makes a network file system look afresh.
      if (made[name].stamp == stamp_of(file)) continue;
      throw InputError(fmt::format("{} is not here as a worker wrote it", file.string()),
                       "write to a folder that this process and every worker see at the same path");
    }
    append(text);
  }

  void append(const std::string& text) {
    if (is_worker()) {
      lines += text;
      return;
    }
    if (!out.is_open()) {
      refuse_protected(path);
      out.open(path, std::ios::app);
      out << '\n';  // Ends any line that was cut short.
    }
    if (!(out << text << std::flush)) throw_unwritable(path, errno);
  }
};

Journal::Journal(const fs::path& path) : state_(std::make_unique<State>()) {
  state_->path = path;
  if (state_->is_worker()) state_->take_all(std::istringstream(state_->cluster->assignment->known));
  state_->enter();
}

Journal::~Journal() {
  const State& state = *state_;
  if (std::uncaught_exceptions() == 0 || !state.hold || !state.measured.empty() || state.has_files()) return;
  std::error_code ignored;
  fs::remove(state.path, ignored);
}

bool Journal::make(std::span<const fs::path> files, Hash key, const std::function<void()>& write) {
  State& state = *state_;
  key = versioned(key);
  auto lock = state.enter();
  for (const fs::path& file : files) state.asked.insert(state.name_of(file));
  if (state.has(files, key)) {
    ++state.kept;
    return false;
  }
  lock.unlock();
  write();
  lock.lock();
  for (const fs::path& file : files) {
    const std::string name = state.name_of(file);
    state.append(State::line(name, state.made[name] = {key, stamp_of(file)}));
  }
  return true;
}

bool Journal::has(std::span<const fs::path> files, Hash key) const {
  const auto lock = state_->enter();
  return state_->has(files, versioned(key));
}

bool Journal::claim(const fs::path& file) {
  State& state = *state_;
  const auto lock = state.enter();
  const std::string name = state.name_of(file);
  if (state.is_worker() || state.made.contains(name)) return true;  // A worker's files are claimed by its coordinator.
  if (std::error_code unknown; exists(file, unknown)) return false;
  state.append(State::line(name, state.made[name]));
  return true;
}

bool Journal::lists(const fs::path& file) const {
  const auto lock = state_->enter();
  return state_->made.contains(state_->name_of(file));
}

void Journal::refuse_foreign(const fs::path& file) const {
  if (state_->is_worker()) return;  // Its coordinator has checked.
  refuse_protected(file);
  if (!lists(file)) esker::refuse_foreign(file);
}

std::vector<fs::path> Journal::files() const {
  const auto lock = state_->enter();
  std::vector<fs::path> files;
  for (const auto& [name, made] : state_->made) {
    fs::path file = state_->path.parent_path() / name;
    if (std::error_code unknown; exists(file, unknown)) files.push_back(std::move(file));
  }
  return files;
}

bool Journal::has_files() const {
  const auto lock = state_->enter();
  return state_->has_files();
}

void Journal::forget_statistics() {
  const auto lock = state_->enter();
  state_->measured.clear();
}

Statistics Journal::statistics(Hash key, const std::function<Statistics()>& measure) {
  State& state = *state_;
  key = versioned(key);
  auto lock = state.enter();
  state.asked_measures.insert(key);
  if (const auto known = state.measured.find(key); known != state.measured.end()) return known->second;
  lock.unlock();
  const Statistics result = measure();
  lock.lock();
  state.append(State::line(key, state.measured[key] = result));
  return result;
}

Statistics Journal::statistics(const Surface& surface, const Grid& grid, const Window& window,
                               const Progress& progress) {
  const Hash key = mix_text(samples_key(surface.key(), grid, window), "whole");
  const Statistics whole = statistics(key, [&] {
    const std::vector<Window> parts = parts_of(window);
    const auto key_of = [&](Index i) { return samples_key(surface.key(), grid, parts[i]); };
    const auto measure = [&](Index i) {
      Progress within = progress;
      within.on_report = [&](std::string_view stage, double share) {
        progress.report(stage, stage == "measuring" ? (double(i) + share) / double(parts.size()) : share);
      };
      return statistics(key_of(i), [&] { return surface.statistics(grid, parts[i], within); });
    };
    const auto missing = [&] {
      std::vector<Batch> batches;
      for (Index i = 0; i < std::ssize(parts); ++i) {
        if (!state_->measured.contains(versioned(key_of(i)))) batches.push_back({i});
      }
      return batches;
    };
    share_out(
        "measuring", missing, [&](const Batch& batch) { std::ranges::for_each(batch, measure); }, progress);
    Statistics total;
    for (Index i = 0; i < std::ssize(parts); ++i) {
      total.include(measure(i));
      state_->asked_measures.erase(versioned(key_of(i)));  // A finished journal needs only the whole.
    }
    return total;
  });
  if (!state_->is_worker()) state_->lines += State::line(versioned(key), whole);
  return whole;
}

Index Journal::share_out(const std::string& stage, const std::function<std::vector<Batch>()>& missing,
                         const std::function<void(const Batch&)>& make, const Progress& progress) {
  State& state = *state_;
  if (state.cluster == nullptr) return 0;
  if (state.is_worker()) {
    if (state.cluster->assignment->stage != stage)
      throw std::logic_error("a worker came to a stage that is not its own");
    make(state.cluster->assignment->parts);
    throw AssignmentDone(state.lines);
  }
  std::vector<Batch> batches = missing();
  std::erase(batches, Batch());
  if (batches.empty()) return 0;
  Index done = 0;
  progress.report(stage, 0);
  state.cluster->dispatch(stage, state.lines, batches, [&](const std::string& lines) {
    state.take_from_hand(lines);
    progress.report(stage, double(++done) / double(batches.size()));
  });
  Index parts = 0;
  for (const Batch& batch : batches) parts += std::ssize(batch);
  return parts;
}

void Journal::finish() {
  State& state = *state_;
  const auto lock = state.enter();
  std::string text;
  std::set<fs::path> spared;  // An edited file keeps its sidecar or .prj, whose names sort after its own.
  for (const auto& [name, made] : state.made) {
    const fs::path file = state.path.parent_path() / name;
    const fs::path plain = fs::path(name).lexically_normal();
    const bool inside = plain.is_relative() && *plain.begin() != "..";
    std::error_code unknown;
    if (state.asked.contains(name) || is_protected(file)) {
      text += State::line(name, made);
    } else if (!inside || spared.contains(file) || !is_regular_file(file, unknown)) {
      continue;
    } else if (made.stamp == stamp_of(file)) {
      remove(file);
    } else {
      spared.insert({file.string() + ".json", prj_path(file)});
    }
  }
  for (const Hash key : state.asked_measures) text += State::line(key, state.measured[key]);
  state.out.close();
  text.empty() ? remove_output(state.path) : write_file(state.path, text);
}

void Journal::remove(const fs::path& file) const {
  remove_output(file);
  for (fs::path folder = fs::path(state_->name_of(file)).parent_path(); !folder.empty();
       folder = folder.parent_path()) {
    if (rmdir((state_->path.parent_path() / folder).c_str()) != 0) return;
  }
}

Index Journal::kept() const {
  const auto lock = state_->enter();
  return state_->kept;
}

fs::path journal_path(const fs::path& output) {
  return output.parent_path() / fmt::format(".{}.journal", output.filename().string());
}

bool make_folder(const fs::path& folder) {
  std::error_code failure;
  const bool made = !folder.empty() && create_directories(folder, failure);
  if (failure) {
    throw InputError(fmt::format("cannot make the folder {}: {}", folder.string(), failure.message()),
                     "name a folder that can be written");
  }
  return made;
}

Hash samples_key(Hash surface, const Grid& grid, const Window& window) {
  return mix(mix_grid(surface, grid), window.column, window.row, window.width, window.height);
}

}  // namespace esker
