#include "app/pipeline/verify.hpp"

#include "app/cli/results.hpp"
#include "io/roadmap/roadmap_reader.hpp"

namespace prm {
namespace {

Outcome run(const Arguments& arguments, Console& console) {
  const Stopwatch watch;
  const std::filesystem::path& file = arguments.operands()[0];
  const RoadmapReader reader(file);
  const RoadmapData roadmap = reader.read(console.monitor());

  ThreadPool threads(arguments.settings().runtime.threads);
  RoadmapVerifier verifier(threads, console.monitor());
  verifier.begin(roadmap);
  if (roadmap.contents.matrices) {
    reader.stream(
        {true, true, roadmap.contents.steps}, [&](const RowBlock& block) { verifier.rows(block); },
        console.monitor());
  }
  verifier.finish(roadmap);
  summarise(
      VerifyFacts{file, std::ssize(roadmap.nodes), verifier.values_compared(), watch.seconds()},
      arguments, console);
  return Outcome::kDone;
}

}  // namespace

Command verify_command() {
  return {"verify",
          "Recheck a stored roadmap with the plain cell-by-cell walk",
          {"ROADMAP", "A file that `prm build` wrote"},
          with_settings({}, {"threads"}),
          R"(
  prm verify roadmap.h5)",
          run};
}

}  // namespace prm
