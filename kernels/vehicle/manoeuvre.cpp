#include "kernels/vehicle/manoeuvre.hpp"

#include <algorithm>
#include <queue>
#include <unordered_map>

namespace prm {
namespace {

// Lengths and costs here are shares of the body's reach.

/// A part of a drive is planned again if it wastes more than this.
constexpr double kLeastWaste = 0.7;
/// The search expands this many poses for each unit of waste, up to a limit. A vehicle that turns
/// on the spot needs no shunts, and gets fewer.
constexpr double kExpansionsPerWaste = 150;
constexpr double kExpansionsOnTheSpot = 50;
constexpr double kMostExpansions = 20'000;
/// A move ends where the room does, and at intervals of kStride before that.
constexpr double kStride = 0.4;
constexpr int kStridesPerMove = 3;
/// A greedy search counts its estimate of the way on so many times.
constexpr double kGreed = 6;
/// Poses are told apart down to 2^kFinestSquare cells.
constexpr int kFinestSquare = -2;
/// The most parts of one drive that are planned again, and the most poses at which they may end.
constexpr int kMostManoeuvres = 8;
constexpr std::size_t kMostEnds = 128;

/// The steps of a drive from pose `from` to pose `to`.
struct Manoeuvre {
  std::size_t from = 0;
  std::size_t to = 0;
  double cost = 0;
  double waste = 0;
};

/// Whether no obstacle lies between the body's cores at two poses.
bool are_in_sight(const Pose& a, const Pose& b, const VehicleSpace& space) {
  const Point core = space.body().core();
  const Pose from = a.moved(core.x, core.y);
  const Pose to = b.moved(core.x, core.y);
  const double length = from.distance_to(to);
  for (double done = 0; done < length;) {
    const float room =
        space.field().view().at(static_cast<float>(from.x + (to.x - from.x) * done / length),
                                static_cast<float>(from.y + (to.y - from.y) * done / length));
    if (room < space.swept().least_room_of_core()) return false;
    done += std::max(room, 0.5F);
  }
  return true;
}

/// The part that wastes most, among those that lie wholly outside the `settled` steps. A way round
/// an obstacle is no waste, so its ends must see one another.
Manoeuvre most_wasteful(const Drive& drive, const std::vector<bool>& settled,
                        const VehicleSpace& space) {
  // Of two parts that waste about as much, the shorter is the easier to plan.
  constexpr double kWeightOfCost = 0.9;
  const std::vector<double> costs = drive.costs_so_far(space);
  const std::size_t count = drive.steps.size();
  const std::size_t stride = count / kMostEnds + 1;
  Manoeuvre worst{.waste = kLeastWaste * space.body().reach()};
  for (std::size_t from = 0; from < count; from += stride) {
    for (std::size_t to = from + 1; to <= count && !settled[to - 1]; ++to) {
      const double cost = costs[to] - costs[from];
      const Pose& first = drive.pose(from);
      const Pose& last = drive.pose(to);
      if ((count - to) % stride != 0 ||
          kWeightOfCost * cost - first.distance_to(last) <= worst.waste)
        continue;
      const double waste = kWeightOfCost * cost - space.paths(first, last).least_cost();
      if (waste > worst.waste && are_in_sight(first, last, space)) worst = {from, to, cost, waste};
    }
  }
  return worst;
}

/// Hybrid A* (Dolgov and others, 2008) from one end of a manoeuvre towards the other, with moves
/// that go on until the room ends.
class ManoeuvreSearch {
 public:
  /// If `is_backwards`, the root is the manoeuvre's last pose, and the search runs against time.
  /// The estimate of the way on counts `greed` times.
  ManoeuvreSearch(const Pose& root, const Pose& target, bool is_backwards, double greed,
                  const VehicleSpace& space)
      : target_(target), is_backwards_(is_backwards), greed_(greed), space_(space), nodes_{{root}} {
    open_.emplace(0, 0);
  }

  bool is_exhausted() const { return open_.empty(); }

  /// Expands the most promising pose. Returns the whole manoeuvre if that pose links with the
  /// target for less than `most`.
  std::optional<Drive> expand(double most) {
    const std::int32_t number = -open_.top().second;
    open_.pop();
    const Node node = nodes_[number];
    if (node.cost + node.onwards >= most || (number > 0 && cheapest_[node.key] < node.cost))
      return std::nullopt;
    const double stride = kStride * space_.body().reach();
    const double turn = std::min(stride / space_.curve_radius(), 0.5);
    for (const double gear : {1, -1}) {
      if (space_.turning_radius() == 0) add_move(number, {0, gear * turn}, most);
      if (space_.vehicle().forward_only && (gear > 0) == is_backwards_) continue;
      add_move(number, {gear * stride, 0}, most);
      add_move(number, {gear * turn * space_.curve_radius(), turn}, most);
      add_move(number, {gear * turn * space_.curve_radius(), -turn}, most);
    }
    const auto link = is_backwards_ ? space_.link(target_, node.pose, most - node.cost)
                                    : space_.link(node.pose, target_, most - node.cost);
    if (!link) return std::nullopt;
    Drive back{target_, {{is_backwards_ ? link->motion : link->motion.reversed(), node.pose}}};
    for (const Node* at = &node; at->parent >= 0; at = &nodes_[at->parent])
      back.steps.push_back({{{at->bend.share(-1)}}, nodes_[at->parent].pose});
    return is_backwards_ ? back : back.reversed();
  }

 private:
  struct Node {
    Pose pose;
    std::int32_t parent = -1;
    Bend bend;  ///< The move that leads here from the parent.
    double cost = 0;
    double onwards = 0;  ///< The cost of the way on to the target, without obstacles.
    std::uint64_t key = 0;
  };

  /// Adds the poses after each whole stride that is free, and the one where the room ends.
  void add_move(std::int32_t parent, Bend stride, double most) {
    const Bend arrival = nodes_[parent].bend;
    const bool goes_back =
        arrival.length * stride.length + arrival.turn * stride.turn < 0 &&
        std::abs(arrival.length * stride.turn - arrival.turn * stride.length) < Bend::kNothing;
    if (goes_back) return;
    const auto is_free = [&](double done, double more) {
      return space_.is_free(nodes_[parent].pose.after(stride.share(done)), {{stride.share(more)}});
    };
    const double travel = std::abs(stride.length) + space_.body().reach() * std::abs(stride.turn);
    double done = 0;
    while (done < kStridesPerMove && is_free(done, 1))
      add(parent, stride.share(++done), travel, most);
    if (done == kStridesPerMove) return;
    const double whole = done;
    // The steps get finer until the move is known to a tenth of its length, or to half a square.
    double more = 0.5;
    while (more > done / 20 && more * travel > std::ldexp(0.5, kFinestSquare)) {
      if (is_free(done, more)) done += more;
      more /= 2;
    }
    if (done > whole) add(parent, stride.share(done), std::min(done, 1.0) * travel, most);
  }

  /// Of the poses that differ by less than a fraction of `travel`, only the cheapest is kept.
  void add(std::int32_t parent, Bend bend, double travel, double most) {
    const Node& from = nodes_[parent];
    Node node{from.pose.after(bend), parent, bend, from.cost};
    node.cost += space_.cost({{is_backwards_ ? bend.share(-1) : bend}}) +
                 (bend.gear() * from.bend.gear() < 0 ? space_.cost_of_changing_gear() : 0);
    node.key = space_.square_of(node.pose, std::max(std::ilogb(travel / 2), kFinestSquare));
    const auto [known, is_new] = cheapest_.try_emplace(node.key, node.cost);
    if (!is_new && known->second <= node.cost) return;
    known->second = node.cost;
    node.onwards =
        (is_backwards_ ? space_.paths(target_, node.pose) : space_.paths(node.pose, target_))
            .least_cost();
    if (node.cost + node.onwards >= most) return;
    open_.emplace(-(node.cost + greed_ * node.onwards), -static_cast<std::int32_t>(nodes_.size()));
    nodes_.push_back(node);
  }

  Pose target_;
  bool is_backwards_;
  double greed_;
  const VehicleSpace& space_;
  std::vector<Node> nodes_;
  /// Both are negated, so that the least estimate comes first, with ties going to the older node.
  std::priority_queue<std::pair<double, std::int32_t>> open_;
  std::unordered_map<std::uint64_t, double> cheapest_;
};

/// A link hardly ever ends in a tight place, so both ends are searched from in turn. A greedy
/// search of each finds the manoeuvres of many shunts, which the other would reach too late.
std::optional<Drive> replanned(const Pose& from, const Pose& to, const Manoeuvre& old,
                               const VehicleSpace& space, const Monitor& monitor) {
  std::array searches{ManoeuvreSearch(from, to, false, 1, space),
                      ManoeuvreSearch(to, from, true, 1, space),
                      ManoeuvreSearch(from, to, false, kGreed, space),
                      ManoeuvreSearch(to, from, true, kGreed, space)};
  const double per_waste = space.turning_radius() > 0 ? kExpansionsPerWaste : kExpansionsOnTheSpot;
  const auto expansions =
      static_cast<int>(std::min(per_waste * old.waste / space.body().reach(), kMostExpansions));
  std::optional<Drive> best;
  double most = old.cost;
  for (int done = 0; done < expansions; ++done) {
    monitor.check();
    ManoeuvreSearch& search = searches[done % searches.size()];
    if (search.is_exhausted()) continue;
    if (const auto found = search.expand(most); found && found->cost(space) < most) {
      best = found;
      most = found->cost(space);
    }
  }
  return best;
}

}  // namespace

bool replan_manoeuvres(Drive& drive, const VehicleSpace& space, const Monitor& monitor) {
  bool has_changed = false;
  std::vector<bool> settled(drive.steps.size());
  for (int done = 0; done < kMostManoeuvres; ++done) {
    const Manoeuvre old = most_wasteful(drive, settled, space);
    if (old.to == 0) break;
    const std::optional<Drive> better =
        replanned(drive.pose(old.from), drive.pose(old.to), old, space, monitor);
    const auto replace = [&](auto& whole, const auto& part) {
      const auto first = whole.begin() + static_cast<std::ptrdiff_t>(old.from);
      whole.insert(whole.erase(first, first + static_cast<std::ptrdiff_t>(old.to - old.from)),
                   part.begin(), part.end());
    };
    Drive changed = drive;
    if (better) replace(changed.steps, better->steps);
    // The changes of gear at the part's two ends count too.
    const bool pays = better && changed.cost(space) < drive.cost(space);
    replace(settled, std::vector<bool>(pays ? better->steps.size() : old.to - old.from, true));
    if (pays) drive = std::move(changed);
    has_changed = has_changed || pays;
  }
  return has_changed;
}

}  // namespace prm
