#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "app/batch/serve.hpp"
#include "app/cli/command_line.hpp"
#include "app/cli/signals.hpp"
#include "app/pipeline/current_error.hpp"

namespace prm {
namespace {

int exit_status(Outcome outcome) {
  switch (outcome) {
    case Outcome::kDone:
      return 0;
    case Outcome::kNoRoute:
      return 4;
    default:
      return 1;
  }
}

int exit_status(Failure failure) {
  switch (failure) {
    case Failure::kUsage:
      return 2;
    case Failure::kInput:
      return 3;
    case Failure::kLimit:
    case Failure::kUnavailable:
      return 5;
    case Failure::kMismatch:
      return 6;
    default:
      return 1;
  }
}

int stopped_status() {
  return 128 + stop_signal();
}

/// A file that took the number of a closed standard stream would receive the logs. Writing to
/// these still fails.
void occupy_standard_streams() {
  int descriptor = 0;
  do {
    descriptor = ::open("/dev/null", O_RDONLY);
  } while (descriptor >= 0 && descriptor <= STDERR_FILENO);
  ::close(descriptor);
}

Outcome run(int argc, const char* const* argv, Console& console) {
  const std::array commands{build_command(),   plan_command(),   matrix_command(),
                            fleet_command(),   update_command(), batch_command(),
                            convert_command(), export_command(), render_command(),
                            info_command(),    verify_command(), devices_command()};
  const auto request = parse_command_line(commands, argc, argv);
  if (const auto* text = std::get_if<std::string>(&request)) {
    console.print(*text);
    return Outcome::kDone;
  }
  const auto& [command, arguments] = std::get<Invocation>(request);
  if (arguments.flag("quiet")) {
    console.be_quiet();
  } else if (arguments.flag("verbose")) {
    console.be_verbose();
  }
  return command->run(arguments, console);
}

}  // namespace
}  // namespace prm

int main(int argc, char** argv) {
  using namespace prm;
  if (argc == 3 && argv[1] == kWorkerArgument) {
    serve_batch(argv[2]);
    return 0;
  }

  // CUDA opens eight work queues unless told otherwise; our two streams start faster with two.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "2", 0);
  occupy_standard_streams();
  Console console(stop_flag());
  try {
    watch_signals([] { std::_Exit(stopped_status()); });
    const Outcome outcome = run(argc, argv, console);
    return stop_signal() != 0 ? stopped_status() : exit_status(outcome);
  } catch (...) {
    const Error error = current_error();
    console.error(error.what());
    return stop_signal() != 0 ? stopped_status() : exit_status(error.failure());
  }
}
