#include <random>

#include "io/hdf5/file.hpp"
#include "kernels/base/executor.hpp"
#include "tests/bench/baseline.hpp"
#include "tests/bench/contenders.hpp"

namespace prm::bench {

std::vector<Cell> Job::shuffled_nodes() const {
  std::vector<Cell> shuffled = nodes;
  std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937_64(nodes.size()));
  return shuffled;
}

std::vector<std::uint8_t> Job::byte_grid() const {
  const Extent extent = blocked.extent();
  std::vector<std::uint8_t> bytes;
  bytes.reserve(extent.cells());
  for (std::int64_t row = 0; row < extent.rows(); ++row) {
    for (Cell cell = extent.cell(row * extent.nx); cell.x < extent.nx; ++cell.x) {
      bytes.push_back(blocked.test(cell) ? 1 : 0);
    }
  }
  return bytes;
}

Timing time_backend(Backend& backend, const Job& job, int runs) {
  const auto n = static_cast<std::int32_t>(job.nodes.size());
  const auto stream = [&](const RowConsumer& consume) {
    const auto scene = backend.load(job.blocked, job.resolution);
    const auto rows = scene->all_pairs(job.nodes, BlockLayout::fitting(n, true, false, 0x1p32));
    while (const auto block = rows->next()) consume(*block);
  };
  std::int64_t zeros = 0;
  stream([&](const RowBlock& block) {
    zeros += std::count(block.collisions, block.collisions + block.entries(), 0);
  });
  return {median_seconds(runs, [&] { stream([](const RowBlock& /*block*/) {}); }), (zeros - n) / 2};
}

Timing time_cpu_baseline(ThreadPool& threads, const Job& job, int runs) {
  const std::vector<Cell> nodes = job.shuffled_nodes();
  const std::vector<std::uint8_t> grid = job.byte_grid();
  const std::int64_t n = std::ssize(nodes);
  std::vector<float> distances(n * n);
  std::vector<std::uint8_t> collisions(n * n, 1);
  const Baseline baseline{
      grid.data(),      job.blocked.extent(), nodes.data(), n, Metric::of(job.resolution),
      distances.data(), collisions.data()};
  const double seconds = median_seconds(runs, [&] {
    threads.for_each(n, [&](std::int64_t i, int /*worker*/) {
      const Baseline local = baseline;
      for (std::int64_t j = i + 1; j < n; ++j) local(i, j);
    });
  });
  return {seconds, std::ranges::count(collisions, 0)};
}

std::optional<double> time_h5dread(const std::filesystem::path& file, const std::string& dataset,
                                   int runs) {
  const auto read = [&] {
    const hdf5::Dataset values = hdf5::File::open(file).dataset(dataset);
    const hdf5::Handle type = values.type();
    const HostBuffer<std::byte> memory(
        static_cast<std::int64_t>(values.size() * H5Tget_size(type.id())));
    values.read_box(hdf5::Shape(values.shape().size()), values.shape(), type.id(), memory.data());
  };
  try {
    return median_seconds(runs, read);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace prm::bench
