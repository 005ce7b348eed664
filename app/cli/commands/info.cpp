#include "app/cli/job.hpp"
#include "app/cli/results.hpp"
#include "io/roadmap/roadmap_reader.hpp"

namespace prm {
namespace {

Outcome run_info(const Arguments& arguments, Console& console) {
  const fs::path& file = arguments.operands()[0];
  if (is_roadmap(file)) {
    warn_of_map_flags(arguments, console);
    const RoadmapFacts facts{file, RoadmapReader(file).read(console.monitor())};
    console.print(as_asked(facts, arguments));
  } else {
    ThreadPool threads(arguments.settings().runtime.threads);
    console.print(as_asked(MapFacts{file, load_map(file, arguments, threads, console)}, arguments));
  }
  return Outcome::kDone;
}

}  // namespace

Command info_command() {
  return {"info",
          "Describe a map or a roadmap",
          {"FILE", "A map or a roadmap"},
          with_settings({}, {kMapGroup, "threads"}),
          R"(
  prm info city.mat
  prm info roadmap.h5 --json)",
          run_info};
}

}  // namespace prm
