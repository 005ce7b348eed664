#include "kernels/vehicle/explorer.hpp"

#include <algorithm>

namespace prm {
namespace {

/// Even moves go forwards or to the left, and odd ones in reverse or to the right.
enum MoveKind { kLongStraight, kStraight, kLeft, kRight, kSpin, kSideways, kMoveKinds };
constexpr int kMoves = 2 * kMoveKinds;

constexpr int kFinestLevel = -1;
/// A move's length in units of 2^level cells. It is long enough to leave the square of that size by
/// which the tree tells poses apart.
constexpr double kMoveLength = 1.5;
constexpr int kMostShunts = 1 << 10;
/// Penalties on a move's priority, counted in moves: for each level below the coarsest, and for
/// shunting.
constexpr std::uint32_t kWaitPerLevel = 2;
constexpr std::uint32_t kWaitToShunt = 12;

/// kRarest counts the branches in sectors of this level, within regions whose side is so many
/// levels above the coarsest move.
constexpr int kSectorLevel = 1;
constexpr int kRegionLevels = 3;

/// How many of the graph's nearest poses are tried from a root, and from any other branch.
constexpr std::size_t kTriesOfEnd = 64;
constexpr std::size_t kTriesOfBranch = 6;
/// first_edges() stops once it has kEnoughEdges edges, or has tried kMovesForFirstEdges moves.
constexpr std::size_t kEnoughEdges = 6;
constexpr int kMovesForFirstEdges = 200;

}  // namespace

Explorer::Explorer(End end, std::span<const Pose> roots, std::span<const Pose> targets,
                   const VehicleSpace& space, const PoseGraph& graph, const GraphSearch& search)
    : end_(end),
      targets_(targets),
      space_(space),
      graph_(graph),
      search_(search),
      top_level_(std::max(std::ilogb(space.body().reach() / 2), 1)),
      roots_(static_cast<std::int32_t>(roots.size())),
      branches_(&graph.memory()),
      open_{OpenList(graph.memory()), OpenList(graph.memory())},
      seen_(&graph.memory()),
      crowds_(&graph.memory()),
      reached_(graph.size(), -1) {
  for (const Pose& root : roots) add({.pose = root, .level = level_of(root)});
}

std::optional<PricedMotion> Explorer::link(const Pose& inner, const Pose& outer) const {
  if (end_ == End::kStart) return space_.link(inner, outer);
  std::optional<PricedMotion> inwards = space_.link(outer, inner);
  if (inwards) inwards->motion = inwards->motion.reversed();
  return inwards;
}

int Explorer::level_of(const Pose& pose) const {
  return std::ilogb(
      std::max(space_.room(pose, std::ldexp(1, top_level_ + 1)) / 2, std::ldexp(1, kFinestLevel)));
}

Motion Explorer::motion_of(const Branch& parent, int move, int shunts) const {
  const double sign = move % 2 == 0 ? 1 : -1;
  const double length = sign * std::ldexp(kMoveLength, parent.level);
  const double reach = space_.body().reach();
  // On a tight curve, the body's far end goes further than the pivot.
  const double turn = std::min(std::abs(length) / std::max(space_.curve_radius(), reach), 1.0);
  switch (move / 2) {
    case kLongStraight:
      return {{Bend{sign * reach, 0}}};
    case kStraight:
      return {{Bend{length, 0}}};
    case kLeft:
    case kRight:
      return {
          {Bend{sign * turn * space_.curve_radius(), (move / 2 == kLeft ? sign : -sign) * turn}}};
    case kSpin:
      return {{Bend{0, sign * turn}}};
    default:
      return space_.shunt(length / shunts);
  }
}

void Explorer::add(const Branch& branch) {
  const auto number = static_cast<std::int32_t>(branches_.size());
  branches_.push_back(branch);
  seen_.insert(space_.square_of(branch.pose, branch.level));
  const bool forward_only = space_.vehicle().forward_only;
  const double shrink = std::ldexp(1, kSectorLevel - top_level_ - kRegionLevels);
  const Pose region{shrink * branch.pose.x, shrink * branch.pose.y, branch.pose.yaw};
  const std::uint32_t crowd = crowds_[space_.square_of(region, kSectorLevel)]++;
  for (int move = 0; move < kMoves; ++move) {
    const int kind = move / 2;
    const bool reverses =
        kind == kSideways || (kind != kSpin && (move % 2 == 0) != (end_ == End::kStart));
    if ((reverses && forward_only) || (kind == kSpin && space_.turning_radius() > 0)) continue;
    const std::uint32_t wait =
        kWaitPerLevel * (top_level_ - branch.level) + (kind == kSideways ? kWaitToShunt : 0);
    open_[kNearest].push(branch.effort + wait, number * kMoves + move);
    open_[kRarest].push(crowd + wait, number * kMoves + move);
    ++untried_;
  }
}

std::int32_t Explorer::take_move(Order order) {
  for (;;) {
    const std::int32_t item = open_[order].pop();
    std::uint32_t& tried = branches_[item / kMoves].tried_moves;
    if ((tried >> item % kMoves & 1) != 0) continue;
    tried |= 1U << item % kMoves;
    --untried_;
    return item;
  }
}

bool Explorer::grow(Order order) {
  const std::int32_t item = take_move(order);
  const Branch parent = branches_[item / kMoves];
  Branch next{.parent = item / kMoves, .move = item % kMoves, .effort = parent.effort + 1};
  const bool is_sideways = next.move / 2 == kSideways;
  Motion motion = motion_of(parent, next.move, 1);
  next.pose = motion.end_from(parent.pose);
  next.level = level_of(next.pose);
  if (!is_new(next) || (is_sideways && !space_.is_free(next.pose))) return false;
  // Splitting a sideways move into more shunts makes each of them need less room.
  const auto is_free = [&] {
    Pose at = parent.pose;
    for (int done = 0; done < next.shunts; ++done, at = motion.end_from(at)) {
      if (!space_.is_free(at, motion)) return false;
    }
    return true;
  };
  while (!is_free()) {
    next.shunts *= 4;
    if (!is_sideways || next.shunts > kMostShunts) return false;
    motion = motion_of(parent, next.move, next.shunts);
  }
  if (is_sideways) next.effort += kWaitToShunt / 4;
  next.cost =
      parent.cost + next.shunts * space_.cost(end_ == End::kStart ? motion : motion.reversed());
  add(next);
  return true;
}

void Explorer::land(std::int32_t branch, std::size_t tries, double reach) {
  const Branch& from = branches_[branch];
  const auto is_wanted = [&](std::int32_t vertex) {
    if (reached_[vertex] >= 0 || !graph_.is_usable(vertex)) return false;
    const Pose& pose = graph_.poses()[vertex];
    return end_ == End::kStart ? space_.leads_to(from.pose, pose)
                               : space_.leads_to(pose, from.pose);
  };
  for (const std::int32_t vertex : graph_.poses().nearest(from.pose, tries, reach, is_wanted)) {
    const auto way = link(from.pose, graph_.poses()[vertex]);
    if (!way) continue;
    reached_[vertex] = static_cast<std::int32_t>(landings_.size());
    landings_.push_back({branch, vertex, way->motion, from.cost + way->cost});
  }
}

std::vector<Edge> Explorer::first_edges(const Monitor& monitor) {
  // A goal without a yaw has many roots. Only some are tried, each against vertices that no earlier
  // root has reached.
  for (std::int32_t root = 0; root < roots_; root += roots_ / 8 + 1)
    land(root, kTriesOfEnd / std::min(roots_, 4), HUGE_VAL);
  for (int moves = 0;
       moves < kMovesForFirstEdges && landings_.size() < kEnoughEdges && !is_exhausted(); ++moves) {
    monitor.check();
    if (grow(kNearest))
      land(static_cast<std::int32_t>(branches_.size()) - 1, 2 * kTriesOfBranch, HUGE_VAL);
  }
  std::vector<Edge> edges(landings_.size());
  std::ranges::transform(landings_, edges.begin(), [&](const Landing& landing) {
    return Edge{landing.vertex, graph_.weight_of(landing.cost)};
  });
  std::ranges::sort(edges, {}, &Edge::to);
  return edges;
}

std::vector<Edge> Explorer::edges_as_a_node() {
  std::vector<Edge> edges;
  for (std::int32_t vertex = 0; vertex < graph_.size(); ++vertex) {
    Landing best{-1, vertex, {}, HUGE_VAL};
    for (std::int32_t root = 0; root < roots_ && graph_.is_usable(vertex); root += roots_ / 8 + 1) {
      const Pose& inner = branches_[root].pose;
      const Pose& outer = graph_.poses()[vertex];
      for (const bool is_outwards : {true, false}) {
        if (space_.vehicle().forward_only && is_outwards != (end_ == End::kStart)) continue;
        const Motion path =
            is_outwards ? space_.forwards(inner, outer) : space_.forwards(outer, inner);
        const double cost =
            space_.cost(is_outwards == (end_ == End::kStart) ? path : path.reversed());
        if (cost < best.cost && space_.is_free(is_outwards ? inner : outer, path))
          best = {root, vertex, is_outwards ? path : path.reversed(), cost};
      }
    }
    if (best.branch < 0) continue;
    reached_[vertex] = static_cast<std::int32_t>(landings_.size());
    landings_.push_back(best);
    edges.push_back({vertex, graph_.weight_of(best.cost)});
  }
  return edges;
}

std::optional<std::int32_t> Explorer::spread(const Explorer& other) {
  const SearchGraph& outwards = end_ == End::kStart ? graph_ : graph_.reversed();
  std::vector<std::int32_t> found;
  std::vector<Edge> scratch;
  for (; spread_from_ < landings_.size(); ++spread_from_) {
    std::size_t done = found.size();
    for (found.push_back(landings_[spread_from_].vertex); done < found.size(); ++done) {
      if (other.reached_[found[done]] >= 0) return found[done];
      for (const Edge edge : outwards.edges(found[done], scratch)) {
        if (reached_[edge.to] < 0)
          reached_[found.emplace_back(edge.to)] = static_cast<std::int32_t>(spread_from_);
      }
    }
  }
  const auto is_of_other = [&](std::int32_t vertex) { return other.reached_[vertex] >= 0; };
  const double move = std::ldexp(kMoveLength, top_level_);
  for (const std::int32_t vertex : found) {
    const Pose& pose = graph_.poses()[vertex];
    double gap = pose.distance_to(targets_.front());
    for (const std::int32_t near :
         graph_.poses().nearest(pose, 1, std::min(gap, 32 * move), is_of_other))
      gap = pose.distance_to(graph_.poses()[near]);
    add({.pose = pose,
         .vertex = vertex,
         .level = level_of(pose),
         .effort = static_cast<std::uint32_t>(std::min(gap / move, 32.0))});
  }
  return std::nullopt;
}

std::optional<Drive> Explorer::grow_towards(const Explorer& other, std::int64_t moves,
                                            const Monitor& monitor) {
  const double near = 3 * space_.body().reach() + 2 * space_.turning_radius();
  for (;; --moves) {
    monitor.check();
    if (const std::optional<std::int32_t> meeting = spread(other)) {
      Drive drive = drive_to(*meeting, monitor);
      drive.append(other.drive_to(*meeting, monitor).reversed());
      return drive;
    }
    if (moves == 0 || is_exhausted()) return std::nullopt;
    if (!grow(moves % 2 == 0 ? kNearest : kRarest)) continue;
    const auto branch = static_cast<std::int32_t>(branches_.size()) - 1;
    land(branch, kTriesOfBranch, near);
    const Pose& target = targets_[branch % targets_.size()];
    if (branch % 16 != 0 && branches_[branch].pose.distance_to(target) > near) continue;
    if (const auto way = link(branches_[branch].pose, target)) {
      Drive drive = drive_along(branch, monitor);
      drive.steps.push_back({way->motion, target});
      return drive;
    }
  }
}

Drive Explorer::drive_along(std::int32_t branch, const Monitor& monitor) const {
  std::vector<std::int32_t> chain;
  for (; branches_[branch].parent >= 0; branch = branches_[branch].parent) chain.push_back(branch);
  Drive drive = branches_[branch].vertex < 0 ? Drive{branches_[branch].pose}
                                             : drive_to(branches_[branch].vertex, monitor);
  std::ranges::reverse(chain);
  for (const std::int32_t number : chain) {
    const Branch& next = branches_[number];
    const Motion motion = motion_of(branches_[next.parent], next.move, next.shunts);
    for (int done = 1; done < next.shunts; ++done)
      drive.steps.push_back({motion, motion.end_from(drive.end())});
    drive.steps.push_back({motion, next.pose});
  }
  return drive;
}

Drive Explorer::drive_to(std::int32_t vertex, const Monitor& monitor) const {
  const Landing& landing = landings_[reached_[vertex]];
  Drive drive = drive_along(landing.branch, monitor);
  drive.steps.push_back({landing.motion, graph_.poses()[landing.vertex]});
  if (vertex == landing.vertex) return drive;
  const Edge inner{landing.vertex, 0};
  const Edge outer{vertex, 0};
  const auto end_at = [&](const Edge& edge) {
    return GraphEnd{graph_.point(edge.to), true, {&edge, 1}};
  };
  if (end_ == End::kStart) {
    drive.append(graph_.drive_along(search_.find(end_at(inner), end_at(outer), monitor)));
  } else {
    drive.append(
        graph_.drive_along(search_.find(end_at(outer), end_at(inner), monitor)).reversed());
  }
  return drive;
}

}  // namespace prm
