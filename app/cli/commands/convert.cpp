#include "app/cli/job.hpp"
#include "app/cli/output_checks.hpp"
#include "app/cli/results.hpp"
#include "io/files/about_file.hpp"
#include "io/files/endings.hpp"
#include "io/files/output_file.hpp"
#include "io/maps/write_map.hpp"

namespace prm {
namespace {

Outcome run_convert(const Arguments& arguments, Console& console) {
  const fs::path output = arguments.required_path("output", "-o map.h5");
  check_output(output, arguments);
  check_ending(output, ".h5");
  ThreadPool threads(arguments.settings().runtime.threads);
  LoadedMap loaded = load_map(arguments.operands()[0], arguments, threads, console);

  OutputFile file(output);
  about_file(output, [&] {
    write_map(file.temporary(), loaded.map, console.monitor(), loaded.provenance.sources);
  });
  file.commit(console.monitor());
  summarise(MapFacts{output,
                     {std::move(loaded.map), "HDF5, prm's layout", "/occupancy",
                      "0 free, 1 blocked, -1 unknown"}},
            arguments, console);
  return Outcome::kDone;
}

}  // namespace

Command convert_command() {
  return {"convert",
          "Write any map in prm's own HDF5 layout",
          {"MAP", "A map in any format that `prm build` takes"},
          with_settings({{"output", "FILE", "The map to write, as HDF5"}, kWaypointsOption},
                        {kMapGroup, "threads"}),
          R"(
  prm convert city.mat -o city.h5
  prm convert floor.png -o floor.h5 --resolution 0.05 --origin -10,-10)",
          run_convert};
}

}  // namespace prm
