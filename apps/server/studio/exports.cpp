#include "server/studio/exports.h"

#include <fmt/format.h>

#include "commands/job.h"
#include "core/text.h"
#include "formats/provenance.h"
#include "import/file_stamps.h"
#include "server/studio/api.h"
#include "targets/journal.h"

namespace esker::server::studio {

namespace {

// Of a file, or of those directly in a folder.
std::map<std::filesystem::path, Hash> stamps_of(const std::filesystem::path& output) {
  std::error_code failure;
  if (!is_directory(output, failure)) return {{output, mix_stamp(0, output)}};
  std::map<std::filesystem::path, Hash> stamps;
  for (const auto& entry : std::filesystem::directory_iterator(output, failure)) {
    if (entry.is_regular_file(failure)) stamps[entry.path()] = mix_stamp(0, entry.path());
  }
  return stamps;
}

}  // namespace

void build_export(const std::filesystem::path& recipe, const commands::Request& request, const Progress& progress,
                  const Say& say) {
  Progress told = progress;
  told.on_warning = [&](const std::string& warning) { say("warning: " + warning); };
  commands::Job job(recipe, {.settings = request.piece, .resolution = request.resolution}, told);
  job.on_note = say;
  for (const std::string& line : split(commands::write(request, job).text, '\n')) {
    if (!line.empty()) say(line);
  }
}

// A file that has the form of an export may since have been sculpted, or come from another terrain.
bool Exports::would_lose_work(const std::filesystem::path& output) const {
  const auto last = exported_.find(output);
  if (last == exported_.end()) return has_content(output) || has_content(output / "terrain.json");
  return std::ranges::any_of(last->second, [](const auto& file) {
    return has_content(file.first) && mix_stamp(0, file.first) != file.second;
  });
}

commands::Request Exports::checked(const ExportRequest& request) const {
  const std::filesystem::path recipe = folder_.locate_recipe(request.path);
  const std::filesystem::path output = folder_.locate_output(request.output);
  const Document document =
      read_toml(std::make_shared<const SourceText>(SourceText{request.path, folder_.read(request.path).text}));
  folder_.inputs_of(document, recipe.parent_path());
  for (const Value& name : files_in(document)) {
    if (std::error_code missing; equivalent(recipe.parent_path() / *name.as<std::string>(), output, missing)) {
      throw InputError(fmt::format("the export would replace {}, which the recipe reads", request.output),
                       "give it another name");
    }
  }
  v1::Keys keys;
  for (const auto& [name, value] : request.options) {
    if (!value.empty()) keys.push_back({name, value});
  }
  commands::Request parsed = commands::parse_request(commands::Verb::write, keys, output);
  // Tiles and frames have names of their own, which a build refuses to take from a user's files.
  if (!request.replace && !parsed.tile && !parsed.frames && would_lose_work(output)) {
    throw Refusal(Refusal::unconfirmed,
                  fmt::format("{} is already there, and is not as the studio last exported it", request.output),
                  "give the export another name");
  }
  make_folder(output.parent_path());
  return parsed;
}

std::string Exports::start(const ExportRequest& request) {
  const std::scoped_lock lock(mutex_);
  if (state_.running) throw Refusal(Refusal::conflict, "another export is running", "wait for it, or cancel it");
  commands::Request parsed = checked(request);
  cancel_ = false;
  work_ = std::async(std::launch::async, &Exports::run, this, folder_.locate_recipe(request.path), std::move(parsed));
  state_ = {};
  return std::to_string(++started_);
}

void Exports::run(const std::filesystem::path& recipe, const commands::Request& request) {
  const auto report = [this](std::string_view stage, double share) {
    const std::scoped_lock lock(mutex_);
    state_.stage = stage;
    state_.share = share;
  };
  const auto say = [this](const std::string& line) {
    const std::scoped_lock lock(mutex_);
    state_.messages.push_back(line);
  };
  std::exception_ptr failure;
  try {
    builder_(recipe, request, {report, &cancel_}, say);
  } catch (...) {
    failure = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  state_.running = false;
  state_.failure = failure;
  if (failure) return;
  state_.share = 1;
  exported_[request.output] = stamps_of(request.output);
}

void Exports::check(const std::string& id) const {
  if (started_ == 0 || id != std::to_string(started_)) throw Refusal(Refusal::missing, "there is no such export");
}

ExportState Exports::state(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  check(id);
  return state_;
}

void Exports::cancel(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  check(id);
  cancel_ = true;
}

}  // namespace esker::server::studio
