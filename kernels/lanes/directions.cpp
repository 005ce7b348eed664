#include "kernels/lanes/directions.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "kernels/lanes/trips.hpp"

namespace prm::lanes {
namespace {

/// The longest loop, in spacings, that a one-way lane may form with the detour that replaces its
/// forbidden direction.
constexpr double kLongestLoop = 9;
/// The cosine of the sharpest turn at which a street goes on, and of the widest angle between two
/// streets that count as parallel.
constexpr double kSameStreet = 0.9;
/// A ruled street of at least this many edges is one-way, whatever that costs the trips between
/// docks.
constexpr std::size_t kAvenue = 8;
/// Any other lane stays two-way if one direction would lengthen the trips by more than this share.
constexpr double kMostLoss = 3e-4;

/// Edges that follow one another straight on through the junctions.
using Street = std::vector<Edge>;

Edge reversed(Edge edge) {
  return {edge.second, edge.first};
}

/// Splits the graph into streets, and returns those with the most edges first.
std::vector<Street> find_streets(const PlaneGraph& graph) {
  const Floor& floor = graph.floor();
  std::set<Edge> taken;
  const auto take = [&](Edge edge) {
    return taken.emplace(std::minmax(edge.first, edge.second)).second;
  };
  const auto lengthen = [&](Street& street) {
    for (bool goes_on = true; goes_on;) {
      const auto [from, at] = street.back();
      const std::span<const Spot> arms = graph.neighbours(at);
      const auto turn = [&, from = from, at = at](Spot to) { return floor.cosine(at, from, to); };
      const Spot next = std::ranges::min(arms, {}, turn);
      goes_on = (arms.size() == 2 || turn(next) < -kSameStreet) && take({at, next});
      if (goes_on) street.emplace_back(at, next);
    }
  };
  std::vector<Street> streets;
  for (const Edge& edge : graph.edges()) {
    if (!take(edge)) continue;
    Street back{reversed(edge)};
    lengthen(back);
    Street& street = streets.emplace_back(back.size());
    std::ranges::transform(back, street.rbegin(), reversed);
    lengthen(street);
  }
  std::ranges::stable_sort(streets, std::greater{}, &Street::size);
  return streets;
}

class Director {
 public:
  Director(const PlaneGraph& graph, double spacing_m)
      : graph_(graph), floor_(graph.floor()), spacing_m_(spacing_m), trips_(graph, spacing_m) {}

  std::set<Edge> run() {
    for (const Street& street : find_streets(graph_)) {
      double forwards = 0;
      for (const Edge& edge : street) forwards += preference(edge);
      for (const Edge& edge : street) {
        const Edge against = forwards >= 0 ? reversed(edge) : edge;
        if ((street.size() >= kAvenue && graph_.is_ruled(edge)) ||
            loss_without(against) < kMostLoss) {
          forbid(against);
        } else if (street.size() == 1 && loss_without(reversed(against)) < kMostLoss) {
          forbid(reversed(against));
        }
      }
    }
    return std::move(forbidden_);
  }

 private:
  bool is_busy(Edge edge) const {
    return loads_ && loads_->contains(std::minmax(edge.first, edge.second));
  }

  double loss_without(Edge edge) {
    if (trips_.empty()) return 0;
    if (!loads_) {
      trips_.update(forbidden_);
      stretch_ = trips_.stretch();
      loads_ = trips_.loads();
    }
    if (!is_busy(edge)) return 0;
    forbidden_.insert(edge);
    trips_.update(forbidden_);
    forbidden_.erase(edge);
    return trips_.stretch() - stretch_;
  }

  /// Positive if the edge should run as it is given: against the one-way lanes beside it, and
  /// otherwise with the nearer obstacle on its right.
  double preference(Edge edge) const {
    const Vec from = floor_.place(edge.first);
    const Vec way = unit(floor_.place(edge.second) - from);
    const Vec left{-way.y, way.x};
    const Vec middle = 0.5 * (from + floor_.place(edge.second));
    const double aside_m = floor_.depth_m(floor_.nearest(middle)) / 2 + floor_.cell_m();
    const auto depth_at = [&](double m) {
      return floor_.depth_m(floor_.nearest(middle + m * left));
    };
    double votes = (depth_at(aside_m) - depth_at(-aside_m)) / spacing_m_ / 4;
    for (const Edge& other : graph_.edges_near(edge, 1.5 * spacing_m_)) {
      const Vec to_other = floor_.place(other.first) - from;
      const double along = dot(way, unit(floor_.place(other.second) - floor_.place(other.first)));
      const double off_m = std::abs(dot(to_other, left));
      if (std::abs(along) < kSameStreet || off_m < 2 * floor_.cell_m() || off_m > 1.5 * spacing_m_)
        continue;
      votes +=
          along * (int{forbidden_.contains(other)} - int{forbidden_.contains(reversed(other))});
    }
    return votes;
  }

  /// Forbids the direction, unless that would leave it or another forbidden direction without a
  /// short detour.
  void forbid(Edge edge) {
    floor_.monitor().check();
    forbidden_.insert(edge);
    std::vector<std::pair<Edge, std::vector<Spot>>> ways;
    std::set<Edge> affected = relies_on_[edge];
    affected.insert(edge);
    for (const auto& [a, b] : affected) {
      ways.emplace_back(Edge(a, b),
                        graph_.way_within(a, b, kLongestLoop * spacing_m_ - floor_.length_m(a, b),
                                          [&](Edge next) { return !forbidden_.contains(next); }));
      if (!ways.back().second.empty()) continue;
      forbidden_.erase(edge);
      return;
    }
    if (is_busy(edge)) loads_.reset();
    for (const auto& [replaced, way] : ways) {
      for (std::size_t k = 1; k < way.size(); ++k)
        relies_on_[{way[k], way[k - 1]}].insert(replaced);
    }
  }

  const PlaneGraph& graph_;
  const Floor& floor_;
  double spacing_m_;
  Trips trips_;
  /// The trips' loads, cached until a direction that they may take is forbidden.
  std::optional<std::map<Edge, double>> loads_;
  double stretch_ = 0;
  std::set<Edge> forbidden_;
  /// For each edge, the forbidden directions whose ways round have led along it.
  std::map<Edge, std::set<Edge>> relies_on_;
};

}  // namespace

std::set<Edge> forbid_directions(const PlaneGraph& graph, double spacing_m) {
  return Director(graph, spacing_m).run();
}

}  // namespace prm::lanes
