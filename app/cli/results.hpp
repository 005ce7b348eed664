#pragma once

#include <filesystem>
#include <string>

#include "app/cli/command.hpp"
#include "app/cli/json.hpp"
#include "app/pipeline/build.hpp"
#include "app/pipeline/explain.hpp"
#include "app/pipeline/update.hpp"
#include "io/maps/read_map.hpp"
#include "kernels/model/fleet_member.hpp"

/// What the commands have to tell. `as_text` words it for people (text_results.cpp), and `as_json`
/// makes it one line for scripts (json_results.cpp).
namespace prm {

struct MapFacts {
  fs::path file;
  LoadedMap loaded;

  std::int64_t free_cells() const {
    return loaded.map.extent().cells() - loaded.map.occupied.count() - loaded.map.unknown.count();
  }
};

struct RoadmapFacts {
  fs::path file;
  RoadmapData roadmap;
};

struct BuildFacts {
  fs::path map_file;
  fs::path file;
  BuildResult result;
  double seconds = 0;
  bool with_profile = false;
};

struct UpdateFacts {
  fs::path file;
  const Update& update;
  double seconds = 0;
};

struct Answer {
  const Route& route;
  const Georeference& georeference;
  const FleetMember* robot = nullptr;  ///< For a route of a fleet.
};

std::string as_text(const MapFacts& facts);
std::string as_text(const RoadmapFacts& facts);
std::string as_text(const BuildFacts& facts);
std::string as_text(const Answer& answer);
std::string as_text(const UpdateFacts& facts);

std::string as_json(const MapFacts& facts);
std::string as_json(const RoadmapFacts& facts);
std::string as_json(const BuildFacts& facts);
std::string as_json(const Answer& answer);
std::string as_json(const UpdateFacts& facts);

/// A result so short that its command words it both ways at once.
struct Summary {
  std::string text;
  Json json;
};

inline std::string as_text(const Summary& summary) {
  return summary.text;
}
inline std::string as_json(const Summary& summary) {
  return json_line(summary.json);
}

/// Each stage's time, size and throughput.
std::string profile_table(const Profile& profile);
/// The times of a verified build's two back ends side by side, with the faster marked.
std::string comparison_table(const BuildResult& result);

/// The text or, with --json, the JSON.
template <class Facts>
std::string as_asked(const Facts& facts, const Arguments& arguments) {
  return arguments.flag("json") ? as_json(facts) : as_text(facts);
}

/// For a command whose real result is a file: --quiet leaves out the text, but not JSON.
template <class Facts>
void summarise(const Facts& facts, const Arguments& arguments, Console& console) {
  if (arguments.flag("json") || !arguments.flag("quiet")) console.print(as_asked(facts, arguments));
}

}  // namespace prm
