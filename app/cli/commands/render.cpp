#include "io/render/render.hpp"

#include <limits>

#include "app/cli/job.hpp"
#include "app/cli/output_checks.hpp"
#include "app/cli/results.hpp"
#include "io/maps/provenance.hpp"
#include "io/roadmap/roadmap_reader.hpp"
#include "io/zones/zones.hpp"

namespace prm {
namespace {

PictureOptions picture_options(const Arguments& arguments) {
  constexpr std::uint64_t kMost = std::numeric_limits<std::int32_t>::max();
  PictureOptions options;
  if (const OptionValue* size = arguments.find("size")) options.size = size->whole_number(1, kMost);
  if (const OptionValue* layer = arguments.find("layer")) {
    options.layer = layer->whole_number(0, kMost);
  }
  return options;
}

Outcome run_render(const Arguments& arguments, Console& console) {
  const fs::path& file = arguments.operands()[0];
  const fs::path output = arguments.required_path("output", "-o picture.png");
  const PictureOptions options = picture_options(arguments);
  check_picture(output, options);
  check_output(output, arguments);

  const Settings& settings = arguments.settings();
  ThreadPool threads(settings.runtime.threads);
  if (is_roadmap(file)) {
    warn_of_map_flags(arguments, console);
    const RoadmapData roadmap = RoadmapReader(file).read(console.monitor());
    refuse_to_replace_source(roadmap, output);
    render_roadmap(roadmap, {}, output, options, threads, console.monitor());
  } else {
    Map map = load_map(file, arguments, threads, console).map;
    add_zones(map, settings.keep_out, threads, console.monitor(), settings.runtime.memory_limit);
    render_map(map, settings.build.robot, output, options, threads, console.monitor());
  }
  const Json json{{"status", "ok"}, {"output", output.string()}};
  summarise(Summary{"wrote " + printable(output.string()) + '\n', json}, arguments, console);
  return Outcome::kDone;
}

}  // namespace

Command render_command() {
  return {"render",
          "Draw a map or a roadmap as a PNG or as a 3D scene",
          {"FILE", "A map or a roadmap"},
          with_settings({{"output", "FILE", "A picture (.png), or a scene for a browser (.html)"},
                         {"size", "PIXELS", "Along the longer side of a PNG (default 1600)"},
                         {"layer", "Z", "Show this layer alone, from 0; in a scene, up to it"},
                         kWaypointsOption},
                        {kMapGroup, kRobotGroup, "threads"}),
          R"(
  prm render roadmap.h5 -o roadmap.png
  prm render roadmap.h5 -o scene.html
  prm render city.mat -o floor.png --layer 3 --robot-radius 0.5)",
          run_render};
}

}  // namespace prm
