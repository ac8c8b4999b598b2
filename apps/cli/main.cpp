#include <cstdio>
#include <cstdlib>

#include "commands.h"
#include "commands/reference.h"
#include "core/parallel.h"
#include "core/simd.h"
#include "engine/layer.h"
#include "ops/registry.h"
#include "platform/process.h"

namespace esker::cli {
namespace {

void run_ops(const Options& options) {
  std::span<const OpType> types = ops::registry();
  if (!options.input.empty()) types = {&op_type_of({{{"op", {}, {options.input}}}}, ops::registry()), 1};
  print_out(options.json ? ops_json(types) : options.input.empty() ? ops_overview(types) : op_help(types[0]));
}

void run(const Options& options) {
  if (const char* cap = std::getenv("ESKER_SIMD")) cap_simd(cap);
  Console console;
  with_threads(options.threads, [&] {
    switch (options.command) {
      case Options::Command::build: return (wants_data_set(options) ? run_data_set : run_build)(options, console);
      case Options::Command::create: return run_new(options, console);
      case Options::Command::render: return run_render(options, console);
      case Options::Command::compare: return run_compare(options, console);
      case Options::Command::info: return run_info(options, console);
      case Options::Command::serve: return run_serve(options, console);
      case Options::Command::studio: return run_studio(options, console);
      case Options::Command::ops: return run_ops(options);
      case Options::Command::none: return;
    }
  });
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw SystemError("cannot write to standard output");
}

int fail(int status, const char* prefix, const char* message) {
  std::fprintf(stderr, "%s%s\n", prefix, message);
  return status;
}

}  // namespace
}  // namespace esker::cli

int main(int argc, char** argv) {
  using esker::cli::fail;
  esker::guard_streams();
  esker::keep_freed_memory();
  try {
    esker::cli::run(esker::cli::parse_options(argc, argv));
    return std::ferror(stderr) != 0 ? 1 : 0;  // A warning may have been lost.
  } catch (const esker::ClosedPipe&) {
    return esker::closed_pipe_status();
  } catch (const esker::Cancelled& error) {
    return fail(esker::stopped_status(), "", error.cause().c_str());
  } catch (const esker::InputError& error) {
    return fail(2, "", error.what());
  } catch (const esker::Error& error) {
    return fail(1, "", error.what());
  } catch (const esker::v1::Cancelled& error) {
    return fail(esker::stopped_status(), "", error.what());
  } catch (const esker::v1::InputError& error) {
    return fail(2, "", error.what());
  } catch (const esker::v1::Error& error) {
    return fail(1, "", error.what());
  } catch (const std::bad_alloc&) {
    return fail(1, "error: ", "out of memory");
  } catch (const std::exception& error) {
    return fail(1, "error: ", error.what());
  }
}
