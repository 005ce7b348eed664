#include "app/cli/signals.hpp"

#include <chrono>
#include <csignal>
#include <filesystem>
#include <thread>

#include "io/files/temporary_file.hpp"

namespace prm {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kTimeToUnwind(500);

std::atomic<bool> stop_requested = false;
std::atomic<int> received = 0;

/// Each temporary file stays open while it exists, so the system already keeps their list.
void remove_open_temporaries() {
  std::error_code error;
  for (const fs::directory_entry& descriptor : fs::directory_iterator("/proc/self/fd", error)) {
    const fs::path file = fs::read_symlink(descriptor, error);
    if (is_temporary_output(file)) fs::remove(file, error);
  }
}

/// `nohup` asks for this.
bool is_ignored(int signal) {
  struct sigaction action{};
  return ::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

}  // namespace

const std::atomic<bool>& stop_flag() {
  return stop_requested;
}

void watch_signals(void (*give_up)()) {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  // Every later thread inherits the mask, so no system call is ever interrupted.
  sigset_t stopping;
  ::sigemptyset(&stopping);
  ::sigaddset(&stopping, SIGINT);
  ::sigaddset(&stopping, SIGTERM);
  if (!is_ignored(SIGHUP)) ::sigaddset(&stopping, SIGHUP);
  ::pthread_sigmask(SIG_BLOCK, &stopping, nullptr);

  std::thread([stopping, give_up] {
    int signal = 0;
    if (::sigwait(&stopping, &signal) != 0) return;
    received = signal;
    stop_requested = true;
    std::this_thread::sleep_for(kTimeToUnwind);
    remove_open_temporaries();
    give_up();
  }).detach();
}

int stop_signal() {
  return received;
}

}  // namespace prm
