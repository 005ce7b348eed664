#include "app/pipeline/roadmap.hpp"

#include <fmt/format.h>

#include <mutex>

#include "app/pipeline/resources.hpp"
#include "io/roadmap/roadmap_writer.hpp"
#include "kernels/backend/collision_world.hpp"
#include "kernels/base/sizes.hpp"
#include "kernels/collision/lattice.hpp"
#include "kernels/roadmap/collision_bits.hpp"
#include "kernels/search/planner.hpp"
#include "kernels/trajectory/route_shaper.hpp"

namespace prm {

struct Roadmap::Lazy {
  std::recursive_mutex mutex;
  std::shared_ptr<CollisionWorld> world;
  std::unique_ptr<Planner> planner;
  std::optional<RouteShaper> shaper;
};

Roadmap::Roadmap(Context context, Parts parts)
    : context_(std::move(context)),
      data_(std::move(parts.data)),
      collisions_(std::move(parts.collisions)),
      lazy_(std::make_shared<Lazy>()) {
  lazy_->world = std::move(parts.world);
}

Roadmap Roadmap::load(const Context& context, const RoadmapReader& file, KeepMatrices keep,
                      const Monitor& monitor) {
  auto data = std::make_shared<RoadmapData>(file.read(monitor));
  std::shared_ptr<CollisionBits> collisions;
  if (data->contents.matrices && keep == KeepMatrices::kYes) {
    collisions = make_collision_bits(context, std::ssize(data->nodes));
    const auto store = [&](const RowBlock& block) { collisions->store(block, context.threads()); };
    file.stream({.collisions = true}, store, monitor);
  }
  return {context, {std::move(data), std::move(collisions)}};
}

void Roadmap::fill(const RowBlock& block) const {
  if (!collisions_)
    throw Error(Failure::kUsage, "the roadmap has no matrices; build it with store set to both");
  collisions_->fill(block, data_->nodes, Metric::of(data_->map.geometry.resolution()),
                    context_.threads());
}

void Roadmap::stream(Matrices matrices, const RowConsumer& consumer, const Monitor& monitor) const {
  const BlockLayout layout =
      BlockLayout::fitting(std::ssize(data_->nodes), matrices.distances, matrices.steps, 16 << 20);
  std::vector<std::byte> memory(layout.block_bytes());
  for (std::int32_t number = 0; number < layout.block_count(); ++number) {
    monitor.check();
    const RowBlock block = layout.block(number, memory.data());
    fill(block);
    consumer(block);
  }
}

void Roadmap::save(const std::filesystem::path& file, const Monitor& monitor) const {
  RoadmapWriter writer(file, monitor);
  writer.begin(*data_);
  if (data_->contents.matrices) {
    stream(
        {true, true, data_->contents.steps}, [&](const RowBlock& block) { writer.rows(block); },
        monitor);
  }
  writer.finish(*data_);
}

CollisionWorld& Roadmap::world(const Monitor& monitor) const {
  const std::scoped_lock lock(lazy_->mutex);
  if (!lazy_->world) {
    lazy_->world = std::make_shared<CollisionWorld>(data_->map, data_->robot, context_.cpu(),
                                                    context_.threads(), monitor);
    lazy_->world->leave_backend();
  }
  return *lazy_->world;
}

const Planner& Roadmap::planner(const Monitor& monitor) const {
  const std::scoped_lock lock(lazy_->mutex);
  if (lazy_->planner) return *lazy_->planner;
  ThreadPool& threads = context_.threads();
  SearchGraphBuilder edges(data_->nodes, data_->map.geometry.resolution(), threads, monitor);
  if (data_->contents.graph) {
    edges.add(data_->graph);
  } else {
    stream({.collisions = true}, [&](const RowBlock& block) { edges.add(block); }, monitor);
  }
  lazy_->planner =
      std::make_unique<Planner>(data_->map, data_->robot, data_->nodes, edges.finish(), threads,
                                Monitor{}, world(monitor).checker(threads, monitor));
  return *lazy_->planner;
}

Route Roadmap::plan(const Query& query, double snap_m, const Monitor& monitor) const {
  return planner(monitor).plan_all({&query, 1}, snap_m, {monitor.cancel}).front();
}

const RouteShaper& Roadmap::shaper(const Monitor& monitor) const {
  const std::scoped_lock lock(lazy_->mutex);
  if (!lazy_->shaper) {
    lazy_->shaper.emplace(data_->robot.continuous ? world(monitor).centres()->space()
                                                  : FreeSpace(data_->map, data_->robot, monitor),
                          context_.threads());
  }
  return *lazy_->shaper;
}

void Roadmap::shape(std::span<Route> routes, const RouteStyle& style,
                    const Monitor& monitor) const {
  style.validate();
  if (!style.is_plain()) shaper(monitor).shape(routes, style, monitor);
}

std::shared_ptr<CollisionBits> make_collision_bits(const Context& context, std::int32_t nodes) {
  const double room = memory_budget(context.settings(), *context.cpu()).bytes;
  if (const auto bytes = static_cast<double>(CollisionBits::bytes_for(nodes)); bytes > room) {
    throw Error(Failure::kLimit,
                fmt::format("keeping N of {} nodes takes {}, and there is room for {}; use fewer "
                            "nodes, or set connect to knn:16",
                            nodes, format_bytes(bytes), format_bytes(room)));
  }
  return std::make_shared<CollisionBits>(nodes);
}

}  // namespace prm
