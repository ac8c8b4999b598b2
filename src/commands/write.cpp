#include "commands/outputs.h"
#include "import/inputs.h"
#include "platform/output_guards.h"
#include "targets/new_folders.h"

namespace esker::commands {

v1::Report write(const Request& options, Job& job) {
  const bool is_folder = checked_kind(options).is_folder();  // A fault in the options need not wait for the recipe.
  const ProtectedInputs inputs(inputs_of(job.recipe()));
  // Before any work. Each output is also checked as it is opened.
  if (!is_folder && !options.tile && !options.frames) refuse_protected(options.output);
  const NewFolders folders(is_folder ? options.output : options.output.parent_path());
  return checked_kind(options, &job.recipe()).write(options, job);
}

}  // namespace esker::commands
