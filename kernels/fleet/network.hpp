#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/collision/vec.hpp"
#include "kernels/planning/joins.hpp"

namespace prm::fleet {

/// An edge, as seen from one of its ends.
struct Arc {
  /// The travel time at the highest speed allowed. It is 0 if both ends lie in the same place.
  double seconds = 0;
  std::int32_t other = 0;
  float penalty_s = 0;

  double cost() const { return seconds + penalty_s; }
};

/// A roadmap's edges with their travel times, listed both by the node that they leave and by the
/// node that they enter.
struct Network {
  /// The memory that the network and the searches on it take.
  static constexpr std::int64_t kBytesPerArc = 2 * sizeof(Arc);
  static constexpr double kBytesPerNode = 256;

  /// Compressed sparse rows: the arcs of node v are those from `offsets[v]` up to `offsets[v + 1]`.
  struct Rows {
    std::vector<std::int64_t> offsets{0};
    std::vector<Arc> arcs;
  };

  Network(const RoadmapEdges& roadmap, double speed_m_s, const Monitor& monitor);

  std::int32_t size() const { return static_cast<std::int32_t>(places.size()); }

  std::vector<Vec> places;
  Rows leaving;
  Rows entering;
};

/// The graph that one robot searches: the network, plus vertices and arcs that join the robot's
/// start and goal to it. The added vertices are numbered after the network's nodes.
class Trip {
 public:
  /// The network must outlive the trip.
  Trip(const Network& network, const RoadmapData& roadmap, const Joiner& joiner, const Query& ends,
       double speed_m_s);

  std::int32_t size() const { return network_->size() + static_cast<std::int32_t>(places_.size()); }
  std::int32_t start() const { return network_->size(); }
  std::int32_t goal() const { return start() + 1; }
  Vec place(std::int32_t vertex) const {
    return vertex < start() ? network_->places[vertex] : places_[vertex - start()];
  }

  template <class Visit>
  void for_each_leaving(std::int32_t vertex, Visit visit) const {
    for_each(network_->leaving, leaving_, vertex, visit);
  }
  template <class Visit>
  void for_each_entering(std::int32_t vertex, Visit visit) const {
    for_each(network_->entering, entering_, vertex, visit);
  }

 private:
  struct OwnArc {
    std::int32_t vertex = 0;
    Arc arc;
  };

  template <class Visit>
  void for_each(const Network::Rows& rows, const std::vector<OwnArc>& own, std::int32_t vertex,
                Visit visit) const {
    if (vertex < start()) {
      for (std::int64_t k = rows.offsets[vertex]; k < rows.offsets[vertex + 1]; ++k)
        visit(rows.arcs[k]);
    }
    for (auto at = std::ranges::lower_bound(own, vertex, {}, &OwnArc::vertex);
         at != own.end() && at->vertex == vertex; ++at)
      visit(at->arc);
  }

  const Network* network_;
  std::vector<Vec> places_;
  std::vector<OwnArc> leaving_;  ///< This list and the next are sorted by vertex.
  std::vector<OwnArc> entering_;
};

}  // namespace prm::fleet
