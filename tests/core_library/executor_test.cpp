// A host's job system, however it behaves, gives the same bits and never a deadlock.
#include <esker/esker.h>

#include <cfenv>
#include <future>
#include <mutex>
#include <set>
#include <thread>

#include "../api/fixtures.h"

namespace {

using namespace fixtures;
using Job = std::function<void()>;

// Large enough for many blocks, with loops within loops: erosion, rivers, and bakes made side by side.
esker::Recipe busy_recipe() {
  return esker::Recipe::parse(kEroded)
      .set("world.resolution", 600)
      .layer("deposition", {{"particles", 10000}})
      .layer("rivers", {{"bake", 129}});
}

const std::string& expected_bits() {
  static const std::string bits = whole(esker::Terrain(busy_recipe(), {.threads = 1}));
  return bits;
}

// Starts a thread for each job.
class Spawner {
 public:
  esker::Executor executor(
      int threads, Job before = [] {}) {
    return {threads, [this, before = std::move(before)](Job job) {
              const std::scoped_lock lock(mutex_);
              threads_.emplace_back([before, job = std::move(job)] {
                before();
                job();
              });
            }};
  }
  std::size_t jobs() {
    const std::scoped_lock lock(mutex_);
    return threads_.size();
  }

 private:
  std::mutex mutex_;
  std::vector<std::jthread> threads_;
};

std::ptrdiff_t threads_now() { return std::distance(fs::directory_iterator("/proc/self/task"), {}); }

TEST(Executor, SharesTheWorkWhateverItsThreadsRoundingMode) {
  Spawner host;
  const esker::Terrain terrain(busy_recipe(), host.executor(4, [] { std::fesetround(FE_UPWARD); }));
  std::set<std::thread::id> workers;
  const esker::Progress progress{[&](std::string_view, double) { workers.insert(std::this_thread::get_id()); }};
  EXPECT_EQ(bytes_of(terrain.read(terrain.grid().whole(), progress)), expected_bits());
  EXPECT_GT(workers.size(), 1);
}

TEST(Executor, ServesAnotherResolutionAndASelectorToo) {
  Spawner host;
  const esker::Terrain terrain = esker::Terrain(esker::Recipe().layer("noise"), host.executor(2)).with_resolution(2049);
  terrain.read({0, 0, 600, 600});
  const std::size_t jobs = host.jobs();
  EXPECT_GT(jobs, 0);
  esker::TileSelector(terrain).select({.position = {4000, 0, 900}});
  EXPECT_GT(host.jobs(), jobs);
}

TEST(Executor, NeedNotStartAJobBeforeTheCallReturns) {
  std::vector<Job> queue;
  const auto threads_before = threads_now();
  {
    const esker::Terrain terrain(busy_recipe(), esker::Executor(3, [&](Job job) { queue.push_back(std::move(job)); }));
    queue.clear();
    EXPECT_EQ(whole(terrain), expected_bits());
  }
  EXPECT_EQ(threads_now(), threads_before);
  EXPECT_EQ(queue.size(), 2);  // With the caller, that is the three threads allowed.
  for (const Job& late : queue) late();
}

TEST(Executor, MayRunEachJobAsItIsSubmitted) {
  EXPECT_EQ(whole(esker::Terrain(busy_recipe(), esker::Executor(8, [](const Job& job) { job(); }))), expected_bits());
}

TEST(Executor, ServesManyCallersOfOneTerrain) {
  Spawner host;
  const esker::Terrain terrain(busy_recipe(), host.executor(3));
  std::vector<std::future<std::string>> results(3);
  for (auto& result : results) result = std::async(std::launch::async, [&] { return whole(terrain); });
  for (auto& result : results) EXPECT_EQ(result.get(), expected_bits());
}

TEST(Executor, PassesOnACancellationAndTheHostsOwnFailure) {
  Spawner host;
  const esker::Terrain terrain(busy_recipe(), host.executor(4));
  std::atomic<bool> cancel = false;
  const esker::Progress progress{.on_report = [&](std::string_view, double) { cancel = true; }, .cancel = &cancel};
  EXPECT_THROW(terrain.read(terrain.grid().whole(), progress), esker::Cancelled);
  EXPECT_EQ(whole(terrain), expected_bits());

  const esker::Executor full(2, [](const Job&) { throw std::length_error("the queue is full"); });
  EXPECT_THROW(whole(esker::Terrain(esker::Recipe().layer("noise"), full)), std::length_error);
}

TEST(Executor, NeedsAThreadAndAFunction) {
  const esker::Recipe recipe = esker::Recipe().layer("noise");
  EXPECT_THROW(esker::Terrain(recipe, esker::Executor(0, [](const Job&) {})), esker::InputError);
  EXPECT_THROW(esker::Terrain(recipe, esker::Executor(2, nullptr)), esker::InputError);
}

TEST(Executor, ServesC) {
  esker_recipe* recipe = nullptr;
  ASSERT_EQ(esker_recipe_parse(busy_recipe().toml().c_str(), nullptr, &recipe), ESKER_OK);
  struct Host {
    std::mutex mutex;
    std::vector<std::jthread> threads;
  } host;
  const esker_submit submit = [](void* user, esker_job* job) {
    const std::scoped_lock lock(static_cast<Host*>(user)->mutex);
    static_cast<Host*>(user)->threads.emplace_back(esker_job_run, job);
  };
  esker_terrain* terrain = nullptr;
  EXPECT_EQ(esker_terrain_new_with_executor(recipe, 2, nullptr, &host, nullptr, &terrain), ESKER_INPUT_ERROR);
  ASSERT_EQ(esker_terrain_new_with_executor(recipe, 2, submit, &host, nullptr, &terrain), ESKER_OK);
  std::vector<float> samples(600 * 600);
  EXPECT_EQ(esker_terrain_read(terrain, {0, 0, 600, 600}, samples.data(), samples.size(), nullptr), ESKER_OK);
  EXPECT_EQ(bytes_of(samples), expected_bits());
  EXPECT_FALSE(host.threads.empty());
  esker_terrain_free(terrain);
  esker_recipe_free(recipe);
}

}  // namespace
