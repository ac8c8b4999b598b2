// Threads. This is the only door to oneTBB, whose headers are slow to compile.
#pragma once

#include <functional>

#include "core/geometry.h"

namespace esker {

// Calls `body` for 0 .. count - 1, in any order, on any thread; each call should be worth some microseconds. A thread
// that waits here takes no other work, so it is safe to call with a lock held. An exception reaches the caller.
void parallel_for(Index count, const std::function<void(Index)>& body);

// Runs `work`, and all that it does in parallel, on at most `threads` threads; 0 means one a core.
void with_threads(int threads, const std::function<void()>& work);

// How many threads parallel work may use here.
int thread_count();

}  // namespace esker
