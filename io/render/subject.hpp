#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "io/render/render.hpp"

namespace prm {

/// What a picture or a scene shows. A map alone has no `roadmap`.
struct Subject {
  const Map& map;
  RobotModel robot;
  /// The obstacles and the robot's margin, but not the layers outside its altitude.
  BitGrid blocked;
  const RoadmapData* roadmap = nullptr;
  std::span<const Route> planned;
  /// If the planned routes are those of a fleet, a robot for each.
  std::span<const FleetMember> fleet;

  /// Routes are shown with the roadmap's nodes and edges only if they run on them.
  bool shows_graph() const {
    if (!fleet.empty()) return true;
    const auto is_found = [](const Route& route) { return !route.points.empty(); };
    if (std::ranges::any_of(planned, is_found))
      return std::ranges::any_of(planned,
                                 [](const Route& route) { return route.cost.has_value(); });
    return !planned.empty() || roadmap->routes.tour.size() < 2 || roadmap->rules.on == On::kRoadmap;
  }
  /// Whether the tour visits the waypoint. Without a roadmap, nothing says that it could not.
  bool reaches(std::int32_t waypoint) const {
    return roadmap == nullptr || std::ranges::count(roadmap->routes.tour, waypoint) > 0;
  }
};

/// Writes the view from above as a PNG. It has the planned routes or, without any, the tour.
void write_picture(const Subject& subject, const std::filesystem::path& output,
                   const PictureOptions& options, ThreadPool& threads, const Monitor& monitor);

/// One HTML page that shows the subject in 3D and needs no other file. It opens cut off above the
/// `top_layer`, or else below a roof. If cells must be merged to keep it small, the page and a
/// warning say so.
std::string scene_page(const Subject& subject, std::optional<std::int32_t> top_layer,
                       ThreadPool& threads, const Monitor& monitor);

}  // namespace prm
