// Signals and the standard streams.
#pragma once

#include <atomic>
#include <exception>
#include <string>

namespace esker::cli {

// Comes before all else. No file that is opened later can be taken for a stream that was closed, and a write to a
// closed pipe or past a size limit fails instead of ending the program.
void guard_streams();

// From now on Ctrl-C, SIGTERM and SIGHUP set the flag. A second Ctrl-C or SIGTERM ends the program at once.
const std::atomic<bool>& catch_stop_signals();
// As a shell has it: 128 and the signal's number.
int stopped_status();

// Nobody reads standard output any more.
struct ClosedPipe : std::exception {};

// To standard output, at once. Throws ClosedPipe or SystemError.
void print_out(const std::string& text);

}  // namespace esker::cli
