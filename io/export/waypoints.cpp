#include <fmt/core.h>

#include <cmath>

#include "io/export/formats.hpp"
#include "io/export/mission.hpp"

namespace prm {
namespace {

void append_item(OutputFile& out, std::size_t index, const MissionItem& item) {
  out.append(
      fmt::format("{}\t{:d}\t{}\t{}", index, index == 0, int{item.frame}, int{item.command}));
  for (const double value : item.params) {
    out.append(std::isnan(value) ? "\tNaN" : fmt::format("\t{:.9f}", value));
  }
  out.append("\t1\n");  // Goes on to the next item by itself.
}

}  // namespace

ExportReport export_waypoints(const ExportSource& source, const ExportOptions& options,
                              OutputFile& out) {
  const auto [flight, home, fence, items] = mission_of(source, options);
  out.append("QGC WPL 110\n");
  append_item(out, 0,
              {MissionItem::kWaypoint,
               MissionItem::kGlobal,
               {0, 0, 0, 0, home.lat_deg, home.lon_deg, home.alt_m}});
  for (std::size_t i = 0; i < items.size(); ++i) append_item(out, i + 1, items[i]);
  if (!source.roadmap().map.zones.empty()) {
    source.monitor().warn("a .waypoints file holds no fence; export a .plan to carry the zones");
  }
  return {.format = "MAVLink waypoints", .items = std::ssize(items)};
}

}  // namespace prm
