#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/batch/channel.hpp"
#include "app/batch/resume.hpp"
#include "io/maps/overrides.hpp"
#include "io/maps/provenance.hpp"
#include "kernels/base/error.hpp"
#include "kernels/model/map.hpp"

/// What a batch and its workers say to each other: a Request, then a Verdict, and after one without
/// a failure the task's result.
namespace prm {

/// The worker's end of the socket.
inline constexpr int kWorkerSocket = 3;

enum class Task {
  kSurvey,   ///< Gives a Survey.
  kDecode,   ///< Gives a DecodedMap.
  kInspect,  ///< Reads a roadmap whole, and gives a StoredRoadmap if it is intact.
};

struct Request {
  Task task = Task::kSurvey;
  std::string file;
  MapOverrides overrides;
  int threads = 1;
  std::uint64_t memory_limit = 0;
};

struct Verdict {
  std::optional<Failure> failure;
  std::string message;
};

struct Survey {
  bool looks_like_map = true;
  bool is_roadmap = false;
  std::string ros_image;  ///< Empty unless the file is a ROS map's YAML.
};

struct DecodedMap {
  Map map;
  Provenance provenance;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  std::uint64_t peak_bytes = 0;  ///< The most memory that the worker has held.
};

void carry(Channel& channel, Request& request);
void carry(Channel& channel, Verdict& verdict);
void carry(Channel& channel, Survey& survey);
void carry(Channel& channel, DecodedMap& decoded);
void carry(Channel& channel, StoredRoadmap& stored);

}  // namespace prm
