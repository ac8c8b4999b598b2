// Checks that recipes give the bits recorded in hashes.txt. Run it in the repository's root:
//
//   esker_hashes [--record] [WORD...]
//
// Words choose subjects, by kind (see subjects.h), by an example's file name or by an op's name; by default, all.
// Exits with 77 if this CPU lacks the instruction set that ESKER_SIMD names, or if all that were chosen lack their
// data.
#include <fmt/format.h>

#include <fstream>
#include <map>
#include <utility>

#include "core/parallel.h"
#include "core/simd.h"
#include "subjects.h"

namespace esker::test {
namespace {

constexpr auto kFile = "tests/portable/hashes.txt";
constexpr std::string_view kDivider = " | ";
constexpr int kSkipped = 77;

using Record = std::map<std::string, std::string>;

std::string key_of(const Subject& subject) { return subject.kind + " " + subject.name; }

Record read_record() {
  Record record;
  std::ifstream file(kFile);
  for (std::string line; std::getline(file, line);) {
    const std::size_t at = line.find(kDivider);
    if (at != std::string::npos) record[line.substr(0, at)] = line.substr(at + kDivider.size());
  }
  return record;
}

void write_record(const std::vector<Subject>& all, const Record& record) {
  std::ofstream file(kFile);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file << "# Made by ./dev hashes. A line that changes means that stored recipes no longer give their heights.\n";
  for (const Subject& subject : all) {
    const auto found = record.find(key_of(subject));
    if (found != record.end()) file << found->first << kDivider << found->second << '\n';
  }
  file.close();
}

// Counts the subjects with no line, and the lines with no subject.
int count_unmatched(const std::vector<Subject>& all, Record record) {
  int count = 0;
  for (const Subject& subject : all) {
    if (record.erase(key_of(subject)) > 0) continue;
    fmt::print("NO HASH: {}\n  record it with ./dev hashes\n", key_of(subject));
    ++count;
  }
  for (const auto& line : record)
    fmt::print("GONE: {}\n  restore it, or drop its line with ./dev hashes\n", line.first);
  return count + int(record.size());
}

std::vector<Subject> choose(const std::vector<Subject>& all, const std::vector<std::string>& words) {
  const auto names = [](const std::string& word, const Subject& subject) {
    return word == subject.kind || word == subject.name || subject.name.starts_with("op = \"" + word + "\"");
  };
  std::vector<Subject> chosen;
  std::ranges::copy_if(all, std::back_inserter(chosen), [&](const Subject& subject) {
    return words.empty() || std::ranges::any_of(words, [&](const std::string& word) { return names(word, subject); });
  });
  if (chosen.empty()) throw std::runtime_error("those words choose nothing");
  std::erase_if(chosen, [](const Subject& subject) {
    if (!subject.hashes)
      fmt::print("SKIPPED: {} needs the whole library, and any file that it imports\n", subject.name);
    return !subject.hashes;
  });
  return chosen;
}

int run(std::vector<std::string> words) {
  const bool recording = std::erase(words, "--record") > 0;
  if (const char* simd = std::getenv("ESKER_SIMD"); simd != nullptr && *simd != '\0') {
    cap_simd(simd);
    if (current_simd() != simd) {
      fmt::print("SKIPPED: this CPU cannot run {}\n", simd);
      return kSkipped;
    }
  }
  const std::vector<Subject> all = subjects();
  const std::vector<Subject> chosen = choose(all, words);
  Record record = read_record();
  int failures = recording ? 0 : count_unmatched(all, record);

  std::vector<std::string> found(chosen.size());
  parallel_for(std::ssize(chosen), [&](Index i) { found[i] = chosen[i].hashes(); });
  int held = 0;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const std::string key = key_of(chosen[i]);
    const std::string recorded = std::exchange(record[key], found[i]);
    if (recorded == found[i]) ++held;
    if (recorded == found[i] || recorded.empty()) continue;
    fmt::print("CHANGED: {}\n  recorded {}\n  found    {}\n", key, recorded, found[i]);
    if (!recording) ++failures;
  }
  if (recording) write_record(all, record);
  fmt::print("{} of {} hold on {}\n", held, chosen.size(), current_simd());
  if (failures > 0) return 1;
  return chosen.empty() ? kSkipped : 0;
}

}  // namespace
}  // namespace esker::test

int main(int count, char** arguments) try {
  return esker::test::run({arguments + 1, arguments + count});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
