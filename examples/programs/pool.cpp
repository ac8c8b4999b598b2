// Erodes a terrain on a game's own thread pool. It links esker::core alone.
#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <esker/esker.hpp>
#include <mutex>
#include <thread>

class Pool {
 public:
  explicit Pool(int workers) {
    for (int i = 0; i < workers; ++i) workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
  void post(std::function<void()> job) {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
    posted_.notify_one();
  }

 private:
  void work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (posted_.wait(lock, stop, [&] { return !jobs_.empty(); })) {
      const std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> jobs_;
  std::vector<std::jthread> workers_;
};

int main() try {
  Pool pool(3);
  const esker::Executor executor(4, [&](std::function<void()> job) { pool.post(std::move(job)); });
  const esker::Terrain terrain(esker::Recipe().set("world.resolution", 513).layer("noise").layer("erode"), executor);
  std::printf("summit %.3f m\n", std::ranges::max(terrain.read(terrain.grid().whole())));
} catch (const esker::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
