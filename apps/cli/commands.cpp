// The commands that the library does whole.
#include "commands.h"

#include "commands/picture.h"

namespace esker::cli {
namespace {

commands::Job job_of(const Options& options, Console& console) {
  commands::Job job(options.input, options.overrides, console.progress());
  job.on_note = [&console](const std::string& line) { console.say(line); };
  return job;
}

void tell(const v1::Report& report, const Options& options, Console& console) {
  if (options.json) return console.print(report.json);
  console.say(report.text.substr(0, report.text.size() - 1));
}

}  // namespace

void run_build(const Options& options, Console& console) {
  commands::Job job = job_of(options, console);
  tell(commands::write(options, job), options, console);
}

void run_render(const Options& options, Console& console) {
  commands::Job job = job_of(options, console);
  commands::check_picture_options(options, {options.input});
  tell(commands::write_picture(options, job), options, console);
}

void run_info(const Options& options, Console& console) {
  commands::Job job = job_of(options, console);
  const bool as_stored = !is_recipe(options.input) && options.overrides.settings.empty() && !options.resolution &&
                         !options.window && !options.bounds && options.field.empty();
  const v1::Report report = as_stored ? commands::info_as_stored(options.input, job) : commands::info(options, job);
  console.print(options.json ? report.json : report.text);
}

}  // namespace esker::cli
