#include "targets/series.h"

#include <fmt/format.h>

#include "formats/companions.h"
#include "formats/provenance.h"
#include "platform/output_guards.h"

namespace esker {
namespace {

namespace fs = std::filesystem;

// In the folder that holds them all, since the number may be in a folder's name.
fs::path journal_of(const Series::Name& name) {
  const std::string first = name(0);
  const std::string second = name(1);
  const std::string shared(first.begin(), std::ranges::mismatch(first, second).in1);
  const std::size_t start = shared.rfind('/') + 1;
  std::string rest = first.substr(start);
  std::ranges::replace(rest, '/', '_');
  return fmt::format("{}.{}.series", first.substr(0, start), rest);
}

}  // namespace

Series::Series(Name name, Index first, Index end)
    : name_(std::move(name)), first_(first), end_(end), journal_(journal_of(name_)), on_record_(journal_.has_files()) {
  for (Index number = first; number < end; ++number) journal_.refuse_foreign(name_(number));
  drafts_.emplace();
}

bool Series::is_recorded(const Name& name) { return has_content(journal_of(name)); }

void Series::commit() {
  // With no record, an earlier series is esker's files that follow on from the last of this one with no gap.
  std::vector<fs::path> unrecorded;
  if (!on_record_ && is_own_output(name_(end_ - 1))) {
    for (Index number = end_; is_own_output(name_(number)) && !is_protected(name_(number)); ++number) {
      unrecorded.push_back(name_(number));
    }
  }
  if (drafts_) drafts_->commit();
  drafts_.reset();
  for (const fs::path& file : unrecorded) {
    for (const fs::path& companion : own_companions(file)) remove_output(companion);
    journal_.remove(file);
  }
  for (Index number = first_; number < end_; ++number) {
    std::vector<fs::path> files = own_companions(name_(number));
    files.push_back(name_(number));
    journal_.make(files, 0, [] {});
  }
  journal_.finish();
}

}  // namespace esker
