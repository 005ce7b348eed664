#include <numeric>

#include "kernels/collision/tile_walk.hpp"
#include "kernels/model/morton.hpp"
#include "kernels/search/device_router.hpp"
#include "kernels/search/many_sources.hpp"

namespace prm {
namespace {

class CpuWeigher : public Weigher {
 public:
  CpuWeigher(const VisibilityGraph& graph, std::span<const Cell> targets, ThreadPool& threads,
             const Monitor& monitor)
      : graph_(graph),
        targets_(targets),
        threads_(threads),
        exits_(targets.size(), &graph.memory()) {
    const auto look = [&](std::int64_t target) {
      std::vector<Edge> edges;
      graph.find_edges({targets[target]}, edges);
      exits_[target].assign(edges.begin(), edges.end());
    };
    CpuExecutor(threads, monitor).for_each(std::ssize(targets), look, 256);
  }

  void weigh(std::span<const Cell> sources, Weight* rows, const Monitor& monitor) override {
    std::vector<std::int64_t> order(sources.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::int64_t row) { return morton_key(sources[row]); });
    const auto batches = divide_up<std::int64_t>(std::ssize(order), kSources);
    const double search_bytes = ManySources::bytes_for(graph_.size());
    while (std::ssize(searches_) < std::min<std::int64_t>(threads_.size(), batches) &&
           (searches_.empty() || search_bytes <= graph_.memory().spare_bytes())) {
      searches_.emplace_back(graph_);
    }
    std::atomic<std::int64_t> next = 0;
    threads_.for_each(std::ssize(searches_), [&](std::int64_t slot, int /*worker*/) {
      for (std::int64_t batch = next++; batch < batches; batch = next++) {
        const auto rest = std::span(order).subspan(batch * kSources);
        weigh_batch(searches_[slot], sources,
                    rest.first(std::min<std::size_t>(kSources, rest.size())), rows, monitor);
      }
    });
  }

 private:
  void weigh_batch(ManySources& search, std::span<const Cell> sources,
                   std::span<const std::int64_t> batch, Weight* rows,
                   const Monitor& monitor) const {
    search.reset();
    std::vector<Edge> entries;
    Cell cells[kSources];
    for (int source = 0; source < std::ssize(batch); ++source) {
      graph_.find_edges({cells[source] = sources[batch[source]]}, entries);
      for (const Edge entry : entries) search.seed(source, entry);
    }
    const std::span<const SourceWeights> weights = search.spread(monitor);
    for (std::size_t first = 0; first < targets_.size(); first += kTile) {
      monitor.check();
      const auto some =
          targets_.subspan(first, std::min<std::size_t>(kTile, targets_.size() - first));
      const Tile hits =
          test_tile(LeapingWalk{graph_.checker().field()}, {some, {cells, batch.size()}});
      for (std::size_t i = 0, t = first; i < some.size(); ++i, ++t) {
        const SourceWeights by_graph =
            lightest_by(weights, hits[i] != 0 ? exits_[t] : std::span<const Edge>());
        for (std::size_t source = 0; source < batch.size(); ++source) {
          rows[batch[source] * targets_.size() + t] = (hits[i] >> source & 1) != 0
                                                          ? by_graph.from[source]
                                                          : graph_.metric()(cells[source], some[i]);
        }
      }
    }
  }

  const VisibilityGraph& graph_;
  std::span<const Cell> targets_;
  ThreadPool& threads_;
  std::pmr::vector<std::pmr::vector<Edge>> exits_;
  std::vector<ManySources> searches_;
};

}  // namespace

std::unique_ptr<Weigher> make_cpu_weigher(const VisibilityGraph& graph,
                                          std::span<const Cell> targets, ThreadPool& threads,
                                          const Monitor& monitor) {
  return std::make_unique<CpuWeigher>(graph, targets, threads, monitor);
}

}  // namespace prm
