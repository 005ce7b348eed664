#include <bit>
#include <numeric>

#include "kernels/collision/tile_walk.hpp"
#include "kernels/model/morton.hpp"
#include "kernels/search/device_router.hpp"
#include "kernels/search/many_sources.hpp"

namespace prm {
namespace {

class CpuWeigher : public Weigher {
 public:
  CpuWeigher(const SearchGraph& graph, const GraphEnds& targets, ThreadPool& threads,
             const Monitor& monitor)
      : graph_(graph),
        targets_(targets),
        threads_(threads),
        exits_(targets.size(), &graph.memory()) {
    const auto look = [&](std::int64_t target) {
      std::vector<Edge> scratch;
      const std::span<const Edge> edges = graph.edges(targets[target], scratch);
      exits_[target].assign(edges.begin(), edges.end());
    };
    CpuExecutor(threads, monitor).for_each(targets.size(), look, 256);
  }

  void weigh(const GraphEnds& sources, Weight* rows, const Monitor& monitor) override {
    std::vector<std::int64_t> order(sources.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::int64_t row) { return morton_key(sources.cells[row]); });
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
  void weigh_batch(ManySources& search, const GraphEnds& sources,
                   std::span<const std::int64_t> batch, Weight* rows,
                   const Monitor& monitor) const {
    search.reset();
    std::vector<Edge> scratch;
    std::vector<GraphEnd> ends;
    for (const std::int64_t row : batch) {
      const int source = static_cast<int>(ends.size());
      for (const Edge entry : graph_.edges(ends.emplace_back(sources[row]), scratch))
        search.seed(source, entry);
    }
    const std::span<const SourceWeights> weights = search.spread(monitor);
    for (std::int64_t first = 0; first < targets_.size(); first += kTile) {
      monitor.check();
      const GraphEnds some =
          targets_.part(first, std::min<std::int64_t>(kTile, targets_.size() - first));
      const Tile hidden = hidden_from(ends, some);
      for (std::int64_t i = 0, t = first; i < some.size(); ++i, ++t) {
        const SourceWeights by_graph =
            lightest_by(weights, hidden[i] != 0 ? exits_[t] : std::span<const Edge>());
        const GridPoint target = some[i].point;
        for (std::size_t source = 0; source < batch.size(); ++source) {
          rows[batch[source] * targets_.size() + t] =
              (hidden[i] >> source & 1) != 0 ? by_graph.from[source]
                                             : graph_.metric()(ends[source].point, target);
        }
      }
    }
  }

  /// Per target, a bit for each source that does not go straight to it.
  Tile hidden_from(std::span<const GraphEnd> sources, const GraphEnds& targets) const {
    bool are_centres = true;
    TileRow listed = 0;
    Cell cells[kSources];
    for (std::size_t s = 0; s < sources.size(); ++s) {
      cells[s] = sources[s].point.cell;
      are_centres &= sources[s].point.is_centre();
      listed |= TileRow{sources[s].is_listed} << s;
    }
    for (std::int64_t t = 0; t < targets.size(); ++t) are_centres &= targets[t].point.is_centre();
    Tile hidden{};
    const auto test = [&](const auto& walk) {
      if (are_centres) hidden = test_tile(walk, {targets.cells, {cells, sources.size()}});
      for (std::int64_t t = 0; t < targets.size() && !are_centres; ++t) {
        for (std::size_t s = 0; s < sources.size(); ++s)
          hidden[t] |= TileRow{collides(walk, sources[s].point, targets[t].point)} << s;
      }
    };
    if (std::popcount(listed) < std::ssize(sources)) std::visit(test, graph_.walk());
    for (std::int64_t t = 0; t < targets.size(); ++t)
      hidden[t] |= targets[t].is_listed ? ~TileRow{0} : listed;
    return hidden;
  }

  const SearchGraph& graph_;
  GraphEnds targets_;
  ThreadPool& threads_;
  std::pmr::vector<std::pmr::vector<Edge>> exits_;
  std::vector<ManySources> searches_;
};

}  // namespace

std::unique_ptr<Weigher> make_cpu_weigher(const SearchGraph& graph, const GraphEnds& targets,
                                          ThreadPool& threads, const Monitor& monitor) {
  return std::make_unique<CpuWeigher>(graph, targets, threads, monitor);
}

}  // namespace prm
