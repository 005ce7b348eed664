#include "app/cli/job.hpp"
#include "app/cli/output_checks.hpp"
#include "app/cli/results.hpp"
#include "app/pipeline/new_map.hpp"
#include "io/files/endings.hpp"
#include "io/maps/provenance.hpp"
#include "io/text/boxes.hpp"

namespace prm {
namespace {

std::vector<GivenBox> given_boxes(const Arguments& arguments, std::string_view key) {
  std::vector<GivenBox> boxes;
  for (const OptionValue& box : arguments.find_all(key))
    boxes.push_back(parse_box(box.text, box.place()));
  return boxes;
}

Outcome run_update(const Arguments& arguments, Console& console) {
  const Stopwatch watch;
  const Monitor& monitor = console.monitor();
  const fs::path output = arguments.required_path("output", "-o changed.h5");
  const std::optional<fs::path> map_file = arguments.path("map");
  const std::vector<GivenBox> restore = given_boxes(arguments, "restore");
  const std::vector<GivenBox> free = given_boxes(arguments, "free");
  const std::vector<GivenBox> block = given_boxes(arguments, "block");
  if (!map_file && restore.empty() && free.empty() && block.empty()) {
    throw Error(Failure::kUsage,
                "nothing would change; give --block BOX, --free BOX, --restore BOX or --map FILE");
  }
  check_output(output, arguments);
  check_ending(output, ".h5");

  const Context context(arguments.settings().runtime, Context::StartGpu::kWhenNeeded);
  const RoadmapReader reader(arguments.operands()[0]);
  const Roadmap roadmap = Roadmap::load(context, reader, Roadmap::KeepMatrices::kYes, monitor);
  refuse_to_replace_source(roadmap.data(), output);
  MapChange change;
  for (const GivenBox& box : restore) change.restore.push_back(place_box(box, roadmap->map));
  for (const GivenBox& box : free) change.free.push_back(place_box(box, roadmap->map));
  for (const GivenBox& box : block) change.block.push_back(place_box(box, roadmap->map));
  if (map_file) {
    LoadedMap loaded =
        load_map_like(roadmap->settings, *map_file, arguments, context.threads(), console);
    change.map_name = map_file->string();
    set_new_map(change, roadmap->settings, std::make_shared<Map>(std::move(loaded.map)),
                loaded.provenance);
  } else {
    warn_of_map_flags(arguments, console);
  }

  const Update update = roadmap.update(change, monitor);
  update.roadmap.save(output, monitor);
  summarise(UpdateFacts{output, update, watch.seconds()}, arguments, console);
  return Outcome::kDone;
}

}  // namespace

Command update_command() {
  return {"update",
          "Bring a roadmap up to date with a change of its map",
          {"ROADMAP", "A file that `prm build` or `prm update` wrote"},
          with_settings(
              {{"output", "FILE", "The new roadmap, with the same nodes"},
               {"map", "FILE", "First take this map, read as the old one was"},
               {.key = "restore",
                .value_name = "BOX",
                .help = "Then give X0,Y0[,Z0],X1,Y1[,Z1] its cells of the build; may be repeated",
                .adds_up = true},
               {.key = "free",
                .value_name = "BOX",
                .help = "Then free such a box; may be repeated",
                .adds_up = true},
               {.key = "block",
                .value_name = "BOX",
                .help = "Then block such a box; may be repeated",
                .adds_up = true}},
              {kMapGroup, "backend", "threads", "memory-limit"}),
          R"(
  prm update roadmap.h5 -o changed.h5 --block 10,4,13,7
  prm update changed.h5 -o cleared.h5 --restore 10,4,13,7
  prm update changed.h5 -o today.h5 --map today.yaml --json)",
          run_update};
}

}  // namespace prm
