#include "targets/journal.h"

#include <fmt/core.h>

#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <sstream>

#include "engine/node.h"
#include "formats/output_file.h"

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

struct Made {
  Hash key = 0;
  Hash stamp = 0;
};

}  // namespace

struct Journal::State {
  fs::path path;
  std::mutex mutex;
  std::ofstream out;
  std::map<std::string, Made> made;  // By path from the journal's folder.
  std::map<Hash, Statistics> measured;
  std::set<std::string> asked;
  std::set<Hash> asked_measures;
  Index kept = 0;

  std::string name_of(const fs::path& file) const {
    return file.lexically_normal().lexically_proximate(path.lexically_normal().parent_path());
  }

  bool has(std::span<const fs::path> files, Hash key) const {
    return std::ranges::all_of(files, [&](const fs::path& file) {
      const auto known = made.find(name_of(file));
      return known != made.end() && known->second.key == key && known->second.stamp == stamp_of(file);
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
  void take(const std::string& text) {
    std::istringstream words(text);
    std::string kind;
    std::string rest;
    Hash key = 0;
    words >> kind >> std::hex >> key;
    if (kind == "file") {
      Hash stamp = 0;
      if (!std::getline((words >> stamp).ignore(), rest)) return;
      std::ranges::replace(rest, '\0', '\n');
      made[rest] = {key, stamp};
      return;
    }
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    std::uint64_t sum = 0;
    Index valid = 0;
    Index voids = 0;
    if (words >> low >> high >> sum >> valid >> voids >> rest && rest == "end") {
      measured[key] = {{number(low), number(high)}, number(sum), valid, voids};
    }
  }

  void append(const std::string& text) {
    if (!out.is_open()) {
      out.open(path, std::ios::app);
      out << '\n';  // Ends any line that was cut short.
    }
    if (!(out << text << std::flush)) throw_unwritable(path, errno);
  }
};

Journal::Journal(const fs::path& path) : state_(std::make_unique<State>()) {
  state_->path = path;
  std::ifstream in(path);
  for (std::string line; std::getline(in, line);) state_->take(line);
}

Journal::~Journal() = default;

bool Journal::make(std::span<const fs::path> files, Hash key, const std::function<void()>& write) {
  State& state = *state_;
  key = versioned(key);
  std::unique_lock lock(state.mutex);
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
  const std::scoped_lock lock(state_->mutex);
  return state_->has(files, versioned(key));
}

bool Journal::claim(const fs::path& file) {
  State& state = *state_;
  const std::scoped_lock lock(state.mutex);
  const std::string name = state.name_of(file);
  if (state.made.contains(name)) return true;
  if (std::error_code unknown; exists(file, unknown)) return false;
  state.append(State::line(name, state.made[name]));
  return true;
}

bool Journal::has_files() const {
  const std::scoped_lock lock(state_->mutex);
  return std::ranges::any_of(state_->made, [&](const auto& made) {
    std::error_code unknown;
    return exists(state_->path.parent_path() / made.first, unknown);
  });
}

Statistics Journal::statistics(Hash key, const std::function<Statistics()>& measure) {
  State& state = *state_;
  key = versioned(key);
  std::unique_lock lock(state.mutex);
  state.asked_measures.insert(key);
  if (const auto known = state.measured.find(key); known != state.measured.end()) return known->second;
  lock.unlock();
  const Statistics result = measure();
  lock.lock();
  state.append(State::line(key, state.measured[key] = result));
  return result;
}

void Journal::finish() {
  State& state = *state_;
  const std::scoped_lock lock(state.mutex);
  std::string text;
  for (const auto& [name, made] : state.made) {
    const fs::path file = state.path.parent_path() / name;
    const fs::path plain = fs::path(name).lexically_normal();
    const bool inside = plain.is_relative() && *plain.begin() != "..";
    if (state.asked.contains(name)) {
      text += State::line(name, made);
    } else if (inside && made.stamp == stamp_of(file)) {
      std::error_code ignored;
      fs::remove(file, ignored);
    }
  }
  for (const Hash key : state.asked_measures) text += State::line(key, state.measured[key]);
  state.out.close();
  OutputFile file(state.path);
  file.append(std::as_bytes(std::span(text)));
  file.commit();
}

Index Journal::kept() const {
  const std::scoped_lock lock(state_->mutex);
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
