#pragma once

#include <cmath>
#include <functional>
#include <memory>

#include "kernels/search/search_graph.hpp"

// Matrices of lengths. A back end weighs the graph's ways between the points, and turns most
// weights into lengths by LengthRule, which all back ends share. The few entries that this rule
// leaves in doubt are settled by the host.

namespace prm {

/// What LengthRule needs to know of one point of a matrix.
struct LengthEnd {
  Point place;
  Cell entry;        ///< The cell from which the ways were weighed.
  double way_m = 0;  ///< From the place to the entry.
  /// Whether the rule can tell this point's lengths at all.
  bool is_plain = false;
  /// Whether the place sees whatever its entry sees.
  bool sees_as_entry = false;
};

/// A length is the weight of the path through the graph, which is not shortened. The rule leaves it
/// in doubt where that may be too long.
struct LengthRule {
  /// A length is in doubt if the detours near its ends may exceed kMostDoubt of the straight line,
  /// unless it is within kNearlyStraight times the length of that line anyway.
  static constexpr double kMostDoubt = 0.1;
  static constexpr double kNearlyStraight = 1.05;
  /// It is also in doubt if its ends lie within `near_m`, and it is over kLongDetour times as long.
  static constexpr double kLongDetour = 1.15;

  struct Estimate {
    double length_m;
    bool has_rough_ends;
    bool is_long_detour;
  };

  WeightMetric metric;
  double detours_m = 0;  ///< Roughly how much longer the graph's way is, near both ends together.
  double near_m = 0;

  PRM_HD Estimate estimate(const LengthEnd& a, const LengthEnd& b, Weight weight) const {
    const double ways_m = a.way_m + b.way_m;
    const double by_graph_m = weight * metric.unit_m + ways_m;
    const double straight_m = distance(a.place, b.place);
    const bool see_each_other =
        a.sees_as_entry && b.sees_as_entry && weight == metric(a.entry, b.entry);
    return {see_each_other ? straight_m : by_graph_m,
            straight_m == 0 || (ways_m + detours_m > kMostDoubt * straight_m &&
                                by_graph_m > kNearlyStraight * straight_m),
            straight_m < near_m && by_graph_m > kLongDetour * straight_m};
  }
  /// The length, or NaN if it is in doubt.
  PRM_HD float length_m(const LengthEnd& a, const LengthEnd& b, Weight weight) const {
    if (!a.is_plain || !b.is_plain || weight >= kFar) return NAN;
    const Estimate own = estimate(a, b, weight);
    return own.has_rough_ends || own.is_long_detour ? NAN : static_cast<float>(own.length_m);
  }
};

/// The rows or the columns of a matrix.
struct MatrixPoints {
  GraphEnds on_graph;
  std::span<const LengthEnd> ends;

  std::int64_t size() const { return on_graph.size(); }
  MatrixPoints part(std::int64_t first, std::int64_t count) const {
    return {on_graph.part(first, count), ends.subspan(first, count)};
  }
};

/// Gives an entry that the rule leaves in doubt. It is called on many threads at once.
using Settle = std::function<float(std::int64_t row, std::int64_t column, Weight weight)>;

/// Computes the lengths from any sources to a fixed list of targets. A pair's weight is that of the
/// segment where two ends see each other and neither has listed edges, else that of the lightest
/// way through the graph, else kFar.
class Weigher {
 public:
  virtual ~Weigher() = default;

  /// Fills a row for each source. On a GPU, `rows` may lie in the host's memory or the device's.
  virtual void measure(const MatrixPoints& sources, const Settle& settle, float* rows,
                       const Monitor& monitor) = 0;
};

/// What a Weigher is made for. The targets and the threads must outlive it.
struct WeigherJob {
  MatrixPoints targets;
  LengthRule rule;
  ThreadPool& threads;
};

/// Makes a Weigher for the CPU. It needs no table, and searches from kSources sources at a time.
std::unique_ptr<Weigher> make_cpu_weigher(const SearchGraph& graph, const WeigherJob& job,
                                          const Monitor& monitor);

}  // namespace prm
