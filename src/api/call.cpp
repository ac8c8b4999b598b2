#include "api/inside.h"
#include "core/parallel.h"

namespace esker::api {

void run(int threads, const v1::Progress& progress, const std::function<void(const Progress&)>& work) {
  std::mutex telling;
  Progress inner{.cancel = progress.cancel};
  if (progress.on_report) {
    inner.on_report = [&](std::string_view stage, double share) {
      const std::scoped_lock lock(telling);
      progress.on_report(stage, share);
    };
  }
  if (progress.on_warning) {
    inner.on_warning = [&](const std::string& doubt) {
      const std::scoped_lock lock(telling);
      progress.on_warning(doubt);
    };
  }
  try {
    inner.check();
    with_threads(threads, [&] { work(inner); });
  } catch (const Cancelled& error) {
    throw v1::Cancelled(error.cause());
  } catch (const InputError& error) {
    throw v1::InputError(error.what());
  } catch (const Error& error) {
    throw v1::SystemError(error.what());
  }
}

}  // namespace esker::api
