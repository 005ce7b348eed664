#include "kernels/fleet/network.hpp"

#include <numeric>

#include "kernels/model/speed_zones.hpp"

namespace prm::fleet {
namespace {

Arc timed_arc(std::int32_t to, double length_m, float speed_limit, double penalty,
              const RoadmapData& roadmap, double speed_m_s) {
  const bool moves = length_m > Joiner::kSamePlace * roadmap.map.geometry.resolution().x;
  return {moves ? edge_cost(length_m, speed_limit) / speed_m_s : 0, to,
          static_cast<float>(penalty / speed_m_s)};
}

}  // namespace

Network::Network(const RoadmapEdges& roadmap, double speed_m_s, const Monitor& monitor) {
  const RoadmapData& data = *roadmap.data;
  for (std::size_t node = 0; node < data.nodes.size(); ++node)
    places.push_back(as_vec(data.position(node)));
  leaving.arcs.reserve(2 * data.edge_count);
  entering.offsets.resize(places.size() + 1);
  for (std::int32_t from = 0; from < size(); ++from) {
    monitor.check();
    // An edge of N has the entry -1. Its roadmap's graph has no costs, and so ignores the entry.
    for_each_edge_from(roadmap, from, [&](std::int32_t to, std::int64_t entry) {
      leaving.arcs.push_back(timed_arc(to, norm(places[to] - places[from]),
                                       data.graph.speed_limit(entry), data.graph.penalty(entry),
                                       data, speed_m_s));
      ++entering.offsets[to + 1];
    });
    leaving.offsets.push_back(std::ssize(leaving.arcs));
  }

  std::partial_sum(entering.offsets.begin(), entering.offsets.end(), entering.offsets.begin());
  entering.arcs.resize(leaving.arcs.size());
  std::vector<std::int64_t> next = entering.offsets;
  for (std::int32_t from = 0; from < size(); ++from) {
    for (std::int64_t k = leaving.offsets[from]; k < leaving.offsets[from + 1]; ++k) {
      const Arc& arc = leaving.arcs[k];
      entering.arcs[next[arc.other]++] = {arc.seconds, from, arc.penalty_s};
    }
  }
}

Trip::Trip(const Network& network, const RoadmapData& roadmap, const Joiner& joiner,
           const Query& ends, double speed_m_s)
    : network_(&network), places_{as_vec(ends.start), as_vec(ends.goal)} {
  const auto add_arc = [&](std::int32_t from, std::int32_t to, float limit, double penalty) {
    const Arc arc =
        timed_arc(to, norm(place(to) - place(from)), limit, penalty, roadmap, speed_m_s);
    leaving_.push_back({from, arc});
    entering_.push_back({to, {arc.seconds, from, arc.penalty_s}});
  };
  const auto go_straight = [&](std::int32_t from, std::int32_t to) {
    const Map& map = roadmap.map;
    add_arc(from, to,
            has_speed_zones(map)
                ? speed_limit_along(map, as_point(place(from)), as_point(place(to)))
                : 0,
            0);
  };
  const auto follow = [&](std::int32_t from, std::int32_t to, std::int64_t entry, double share) {
    add_arc(from, to, roadmap.graph.speed_limit(entry), share * roadmap.graph.penalty(entry));
  };
  // Returns the vertex at `point`, on the way between an end and the roadmap. Unless `inner` lies
  // there, it adds that vertex and a straight arc between the two.
  const auto beyond = [&](std::int32_t inner, Point point, bool is_outward) {
    if (as_vec(point) == place(inner)) return inner;
    places_.push_back(as_vec(point));
    go_straight(is_outward ? inner : size() - 1, is_outward ? size() - 1 : inner);
    return size() - 1;
  };

  const Join from = joiner.listed(ends.start, Joiner::Role::kStart);
  const Join to = joiner.listed(ends.goal, Joiner::Role::kGoal);
  const std::int32_t first = beyond(start(), from.clear, true);
  const std::int32_t last = beyond(goal(), to.clear, false);
  if (ends.start == ends.goal) {
    go_straight(start(), goal());
  } else if (joiner.are_partners(from, to)) {
    go_straight(first, last);
  }
  std::vector<std::pair<Link, std::int32_t>> entries;
  for (const Link& on : from.links) {
    if (on.entry < 0) {
      go_straight(first, on.node);
      continue;
    }
    entries.emplace_back(on, beyond(first, on.foot, true));
    follow(entries.back().second, on.node, on.entry, 1 - on.share);
  }
  for (const Link& off : to.links) {
    if (off.entry < 0) {
      go_straight(off.node, last);
      continue;
    }
    const std::int32_t foot = beyond(last, off.foot, false);
    follow(off.node, foot, off.entry, off.share);
    for (const auto& [on, vertex] : entries) {
      if (on.entry == off.entry && on.share <= off.share)
        follow(vertex, foot, on.entry, off.share - on.share);
    }
  }
  std::ranges::stable_sort(leaving_, {}, &OwnArc::vertex);
  std::ranges::stable_sort(entering_, {}, &OwnArc::vertex);
}

}  // namespace prm::fleet
