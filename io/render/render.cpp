#include "io/render/render.hpp"

#include <fmt/core.h>

#include "io/files/output_file.hpp"
#include "io/render/subject.hpp"
#include "io/text/fields.hpp"
#include "kernels/collision/collision_checker.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

bool has_ending(const std::filesystem::path& file, std::string_view ending) {
  return lower_case(file.extension().string()) == ending;
}

/// The bounds on the height are left out, or what they forbid would be drawn as margin.
BitGrid with_margin(const Map& map, RobotModel robot, ThreadPool& threads, const Monitor& monitor) {
  robot.altitude = robot.above_ground = {};
  return blocked_cells(map, robot, threads, monitor);
}

void render(const Subject& subject, const std::filesystem::path& output,
            const PictureOptions& options, ThreadPool& threads, const Monitor& monitor) {
  check_picture(output, options);
  const std::int32_t layers = subject.map.extent().nz;
  if (options.layer && (*options.layer < 0 || *options.layer >= layers)) {
    throw Error(Failure::kUsage, fmt::format("--layer is {}; this map has the layers 0 to {}",
                                             *options.layer, layers - 1));
  }
  if (has_ending(output, ".png")) {
    write_picture(subject, output, options, threads, monitor);
    return;
  }
  if (subject.roadmap != nullptr && subject.robot.vehicle) {
    throw Error(
        Failure::kUsage,
        fmt::format("{}: a vehicle is drawn from above; end the name in .png", output.string()));
  }
  OutputFile out(output);
  out.append(scene_page(subject, options.layer, threads, monitor));
  out.commit(monitor);
}

}  // namespace

void check_picture(const std::filesystem::path& output, const PictureOptions& options) {
  if (!has_ending(output, ".png") && !has_ending(output, ".html")) {
    throw Error(Failure::kUsage,
                fmt::format("{}: end its name in .png for a picture, or in .html for a 3D scene",
                            output.string()));
  }
  if (has_ending(output, ".html") && options.size != PictureOptions{}.size) {
    throw Error(Failure::kUsage,
                fmt::format("{}: a scene fills its window; leave the size out", output.string()));
  }
  if (options.size < limits::kSmallestPicture || options.size > limits::kLargestPicture) {
    throw Error(Failure::kUsage,
                fmt::format("the picture's size is {}; give one from {} to {} pixels", options.size,
                            limits::kSmallestPicture, limits::kLargestPicture));
  }
}

void render_map(const Map& map, const RobotModel& robot, const std::filesystem::path& output,
                const PictureOptions& options, ThreadPool& threads, const Monitor& monitor) {
  render({map, robot, with_margin(map, robot, threads, monitor)}, output, options, threads,
         monitor);
}

void render_roadmap(const RoadmapData& roadmap, std::span<const Route> planned,
                    const std::filesystem::path& output, const PictureOptions& options,
                    ThreadPool& threads, const Monitor& monitor) {
  render({roadmap.map, roadmap.robot, with_margin(roadmap.map, roadmap.robot, threads, monitor),
          &roadmap, planned},
         output, options, threads, monitor);
}

}  // namespace prm
