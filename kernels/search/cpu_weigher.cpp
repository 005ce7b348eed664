#include <bit>
#include <numeric>

#include "kernels/collision/tile_walk.hpp"
#include "kernels/model/morton.hpp"
#include "kernels/search/many_sources.hpp"
#include "kernels/search/weigher.hpp"

namespace prm {
namespace {

class CpuWeigher : public Weigher {
 public:
  CpuWeigher(const SearchGraph& graph, const WeigherJob& job, const Monitor& monitor)
      : graph_(graph),
        targets_(job.targets.on_graph),
        ends_(job.targets.ends),
        rule_(job.rule),
        threads_(job.threads),
        exits_(targets_.size(), &graph.memory()) {
    const auto look = [&](std::int64_t target) {
      std::vector<Edge> scratch;
      const std::span<const Edge> edges = graph.edges(targets_[target], scratch);
      exits_[target].assign(edges.begin(), edges.end());
    };
    CpuExecutor(threads_, monitor).for_each(targets_.size(), look, 256);
  }

  void measure(const MatrixPoints& sources, const Settle& settle, float* rows,
               const Monitor& monitor) override {
    const std::int64_t columns = targets_.size();
    if (weights_.size() < sources.size() * columns)
      weights_ = HostBuffer<Weight>(sources.size() * columns);
    weigh(sources.on_graph, weights_.data(), monitor);
    threads_.for_each(sources.size(), [&](std::int64_t row, int /*worker*/) {
      for (std::int64_t column = 0; column < columns; ++column) {
        const Weight weight = weights_.data()[row * columns + column];
        const float length = rule_.length_m(sources.ends[row], ends_[column], weight);
        rows[row * columns + column] = std::isnan(length) ? settle(row, column, weight) : length;
      }
    });
  }

 private:
  void weigh(const GraphEnds& sources, Weight* rows, const Monitor& monitor) {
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
  std::span<const LengthEnd> ends_;
  LengthRule rule_;
  ThreadPool& threads_;
  HostBuffer<Weight> weights_;
  std::pmr::vector<std::pmr::vector<Edge>> exits_;
  std::vector<ManySources> searches_;
};

}  // namespace

std::unique_ptr<Weigher> make_cpu_weigher(const SearchGraph& graph, const WeigherJob& job,
                                          const Monitor& monitor) {
  return std::make_unique<CpuWeigher>(graph, job, monitor);
}

}  // namespace prm
