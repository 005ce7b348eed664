#include "app/batch/worker.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "app/batch/serve.hpp"
#include "kernels/base/profile.hpp"

namespace prm {
namespace {

/// A process that is stuck on a dead network file system cannot even be killed.
constexpr double kSecondsToDie = 0.3;

[[noreturn]] void fail_to_start(int error_number) {
  throw std::system_error(error_number, std::generic_category(),
                          "cannot start a process to read maps");
}

pid_t spawn(const Descriptor& socket) {
  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_adddup2(&files, socket.get(), kWorkerSocket);
  ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

  // The worker inherits the mask that blocks SIGINT and SIGTERM. So a signal to the whole process
  // group stops the batch, which stops its workers, and no map is blamed for it.
  std::array<std::string, 3> words{"prm", std::string(kWorkerArgument), std::to_string(::getpid())};
  const std::array<char*, 4> argv{words[0].data(), words[1].data(), words[2].data(), nullptr};
  pid_t pid = 0;
  const int error = ::posix_spawn(&pid, "/proc/self/exe", &files, nullptr, argv.data(), environ);
  ::posix_spawn_file_actions_destroy(&files);
  if (error != 0) fail_to_start(error);
  return pid;
}

}  // namespace

void Worker::revive() {
  if (pid_ != 0 && ::waitpid(pid_, nullptr, WNOHANG) == 0) return;
  pid_ = 0;
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start(errno);
  channel_.emplace(Descriptor(ends[0]));
  pid_ = spawn(Descriptor(ends[1]));
}

void Worker::run(Task task, const std::filesystem::path& file,
                 const std::function<void()>& take_result) {
  channel_->on_wait([&, watch = Stopwatch()] {
    terms_.check();
    if (terms_.timeout_s == 0 || watch.seconds() < terms_.timeout_s) return;
    throw Error(Failure::kInput,
                fmt::format("{}: reading it timed out after {:g} s; raise --timeout if it is sound",
                            file.string(), terms_.timeout_s));
  });
  Verdict verdict;
  try {
    channel_->send(
        Request{task, file.string(), terms_.overrides, terms_.threads, terms_.memory_limit});
    verdict = channel_->receive<Verdict>();
    if (!verdict.failure) take_result();
  } catch (const ChannelClosed&) {
    throw Error(
        Failure::kInput,
        fmt::format("{}: its decoder crashed ({}); the file may be damaged, so save it again",
                    file.string(), stop()));
  } catch (...) {
    stop();
    throw;
  }
  if (verdict.failure) throw Error(*verdict.failure, verdict.message);
}

std::string Worker::stop() {
  const pid_t pid = std::exchange(pid_, 0);
  if (pid == 0) return "";
  ::kill(pid, SIGKILL);
  int status = 0;
  for (const Stopwatch watch;
       ::waitpid(pid, &status, WNOHANG) == 0 && watch.seconds() < kSecondsToDie;) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return WIFSIGNALED(status)
             ? fmt::format("signal {}, {}", WTERMSIG(status), ::strsignal(WTERMSIG(status)))
             : fmt::format("exit status {}", WEXITSTATUS(status));
}

}  // namespace prm
