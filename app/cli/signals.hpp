#pragma once

#include <atomic>

namespace prm {

const std::atomic<bool>& stop_flag();

/// Makes SIGINT, SIGTERM and SIGHUP set that flag, so that the work unwinds and
/// cleans up. Work that is stuck in a library or a system call gets half a second: then its
/// temporary files are removed and `give_up`, which must end the process, is called.
///
/// A closed pipe and a file past `ulimit -f` become failed writes instead of deadly signals.
/// Call it once, before any thread starts.
void watch_signals(void (*give_up)());

/// The signal that set the flag, or 0.
int stop_signal();

}  // namespace prm
