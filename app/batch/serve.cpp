#include "app/batch/serve.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

#include "app/batch/messages.hpp"
#include "app/batch/process_memory.hpp"
#include "app/pipeline/current_error.hpp"
#include "io/maps/read_map.hpp"
#include "io/roadmap/roadmap_reader.hpp"

namespace prm {
namespace {

Survey survey(const Request& request) {
  if (!looks_like_map(request.file)) return {.looks_like_map = false};
  return {true, is_roadmap(request.file), ros_image_of(request.file).value_or("").string()};
}

DecodedMap decode(const Request& request) {
  DecodedMap decoded;
  Monitor monitor;
  monitor.on_note = [&](std::string_view text) { decoded.notes.emplace_back(text); };
  monitor.on_warning = [&](std::string_view text) { decoded.warnings.emplace_back(text); };
  ThreadPool threads(request.threads);
  LoadedMap loaded =
      read_map(request.file, request.overrides, threads, monitor, request.memory_limit);
  decoded.map = std::move(loaded.map);
  decoded.provenance = loaded.provenance;
  decoded.peak_bytes = peak_memory_bytes();
  return decoded;
}

StoredRoadmap inspect(const Request& request) {
  return inspect_roadmap(request.file);
}

template <class Result>
void answer(Channel& channel, const Request& request, Result (*task)(const Request&)) {
  Result result;
  try {
    result = task(request);
  } catch (...) {
    const Error error = current_error();
    channel.send(Verdict{error.failure(), error.what()});
    return;
  }
  channel.send(Verdict{});
  channel.send(std::move(result));
}

}  // namespace

void serve_batch(std::string_view parent_pid) {
  // A worker that hangs in a decoder must still die with its batch, even a killed one.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (std::to_string(::getppid()) != parent_pid) return;
  ::prctl(PR_SET_NAME, "prm-worker");

  Channel channel{Descriptor(kWorkerSocket)};
  try {
    while (true) {
      const auto request = channel.receive<Request>();
      if (request.task == Task::kSurvey) answer(channel, request, survey);
      if (request.task == Task::kDecode) answer(channel, request, decode);
      if (request.task == Task::kInspect) answer(channel, request, inspect);
    }
  } catch (const ChannelClosed&) {
    return;
  }
}

}  // namespace prm
