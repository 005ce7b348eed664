#include "kernels/cuda/matrices.cuh"
#include "kernels/cuda/tile_shade.cuh"
#include "kernels/cuda/tile_walk.cuh"

namespace prm::cuda {
namespace {

/// This lane's node of a tile's rows or columns. Past the matrices' edge the last node stands in;
/// nothing is written there.
__device__ Cell node_of(const TileJob& job, int tile_index) {
  return job.nodes[min(tile_index * kTile + static_cast<int>(threadIdx.x), job.block.columns - 1)];
}

/// Where this lane's row of a tile stands among those of the block.
__device__ std::int64_t shade_of(const TileJob& job, int tile_row, int tile_column) {
  return (std::int64_t{tile_column} * job.tile_rows() + tile_row - job.first_tile_row()) * kTile +
         threadIdx.x;
}

/// The tiles' columns that one launch takes.
struct Columns {
  int first;
  int end;
};

/// In one launch, which then takes about 60 ms on the hardest map measured.
constexpr int kTilesPerStrength = 2048;
constexpr int kShadesPerBlock = 4;
/// Per multiprocessor: as many as most chips can hold, since a warp mostly waits for memory.
#if __CUDA_ARCH__ == 750
constexpr int kResidentShadeBlocks = 8;
#else
constexpr int kResidentShadeBlocks = 12;
#endif

/// One warp shades one tile. That is a kernel of its own, or a tile's other warps would wait.
template <class Walk>
__global__ void __launch_bounds__(kShadesPerBlock* kWarp, kResidentShadeBlocks)
    shade_kernel(const TileJob job, const Columns columns, const Walk walk, TileRow* shades) {
  __shared__ Curtain::Slopes slopes[kShadesPerBlock][kTile];
  const int tile_row = job.first_tile_row() + blockIdx.x;
  const int tile_column = columns.first + blockIdx.y * kShadesPerBlock + threadIdx.y;
  if (tile_column >= columns.end || job.work(tile_row, tile_column) != TileJob::Work::kTest) return;
  const TileShade<Walk> shade{walk, node_of(job, tile_row), node_of(job, tile_column),
                              slopes[threadIdx.y]};
  shades[shade_of(job, tile_row, tile_column)] = shade.hits();
}

/// Writes a tile whose rows are `rows`. Each warp takes whole rows, so that its stores coalesce.
template <class Collides>
__device__ void write_tile(const TileJob& job, int tile_row, int tile_column,
                           const SharedTile::Node* rows, const SharedTile::Node* columns,
                           Collides collides) {
  const RowBlock& block = job.block;
  const int column = tile_column * kTile + threadIdx.x;
  if (column >= block.columns) return;
  const Cell to = columns[threadIdx.x].cell();
  const int height = min(kTile, block.columns - tile_row * kTile);
#pragma unroll 1
  for (int r = threadIdx.y; r < height; r += kWarpsPerTile) {
    const std::int64_t entry = job.entry(tile_row * kTile + r, column);
    const Cell from = rows[r].cell();
    block.collisions[entry] = collides(r) & 1;
    if (block.distances != nullptr) block.distances[entry] = job.metric(from, to);
    if (block.steps != nullptr) block.steps[entry] = steps_between(from, to);
  }
}

/// One warp writes a tile and its mirror image as bits. Each lane brings its row's hits.
__device__ void write_bits(const TileJob& job, int tile_row, int tile_column, TileRow hits) {
  const int lane = threadIdx.x;
  TileRow mirrored = 0;
  for (int c = 0; c < kTile; ++c) {
    const TileRow column = __ballot_sync(kAllLanes, (hits >> c & 1) != 0);
    if (c == lane) mirrored = column;
  }
  const auto write = [&](int down, int across, TileRow word) {
    const std::int64_t row = down * kTile + lane;
    const int past_edge = max((across + 1) * kTile - job.block.columns, 0);
    if (row < job.block.rows) job.bits[row * job.tile_columns() + across] = word & ~0U >> past_edge;
  };
  if (tile_row == tile_column) return write(tile_row, tile_column, hits | mirrored);
  write(tile_row, tile_column, hits);
  write(tile_column, tile_row, mirrored);
}

/// Per multiprocessor. Measuring distances takes more registers.
template <class Walk>
constexpr int kResidentTiles = std::is_same_v<Walk, BallWalk> ? 6 : 8;

/// One thread block makes one tile of D, N and the steps, and its mirror image.
template <class Walk>
__global__ void __launch_bounds__(kWarpsPerTile* kTile, kResidentTiles<Walk>)
    matrices_kernel(const TileJob job, const Columns columns, const Walk walk,
                    const TileRow* shades) {
  __shared__ SharedTile tile;
  const int tile_row = job.first_tile_row() + blockIdx.x;
  // Right to left: the longest segments start first, and the cheap tiles fill the launch's tail.
  const int tile_column = columns.end - 1 - blockIdx.y;
  const TileJob::Work work = job.work(tile_row, tile_column);
  if (work == TileJob::Work::kNone) return;
  const bool recall = work == TileJob::Work::kRecall;
  const bool diagonal = tile_row == tile_column;
  const int lane = threadIdx.x;

  const TileRow known = recall              ? job.saved_tile(tile_column, tile_row)[lane]
                        : shades != nullptr ? shades[shade_of(job, tile_row, tile_column)]
                                            : 0;
  if (threadIdx.y == 0) {
    const Cell row = node_of(job, tile_row);
    const Cell column = node_of(job, tile_column);
    tile.rows[lane] = {row.x, row.y, row.z};
    tile.columns[lane] = {column.x, column.y, column.z};
    tile.hits[lane] = known;
    if (lane == 0) tile.queued = tile.taken = 0;
  }
  __syncthreads();
  if (!recall && __any_sync(kAllLanes, ~known != 0)) {
    tile.probe(walk.field, ~known & (diagonal ? ~1U << lane : ~0U));
    __syncthreads();
    tile.walk(walk);
    __syncthreads();
  }

  const TileRow own_row = tile.hits[lane];
  if (job.bits != nullptr) {
    if (threadIdx.y == 0) write_bits(job, tile_row, tile_column, own_row);
    return;
  }
  const TileRow straight = recall ? 0 : ~0U;
  const TileRow turned = recall || diagonal ? own_row : 0;
  write_tile(job, tile_row, tile_column, tile.rows, tile.columns,
             [&](int r) { return (tile.hits[r] & straight) >> lane | turned >> r; });
  if (job.mirrors(tile_row, tile_column)) {
    write_tile(job, tile_column, tile_row, tile.columns, tile.rows,
               [&](int r) { return own_row >> r; });
  }
  if (threadIdx.y == 0 && job.saves(tile_row, tile_column))
    job.saved_tile(tile_row, tile_column)[lane] = own_row;
}

template <class Walk>
void launch(const TileJob& job, const Walk& walk, const CudaExecutor& executor) {
  const int rows = job.tile_rows();
  const bool is_shaded = job.block.columns >= kFewestNodesToShade;
  const auto shades =
      executor.allocate<TileRow>(is_shaded ? std::int64_t{rows} * job.tile_columns() * kTile : 0);
  const int at_once = std::max(kTilesPerStrength * card_strength() / rows, 1);
  for (int end = job.tile_columns(); end > 0; end -= at_once) {
    const Columns columns{std::max(end - at_once, 0), end};
    const int count = end - columns.first;
    if (is_shaded) {
      shade_kernel<<<dim3(rows, divide_up(count, kShadesPerBlock)), dim3(kWarp, kShadesPerBlock), 0,
                     executor.stream()>>>(job, columns, walk, shades.data());
      PRM_CUDA(cudaGetLastError());
    }
    matrices_kernel<<<dim3(rows, count), dim3(kTile, kWarpsPerTile), 0, executor.stream()>>>(
        job, columns, walk, shades.data());
    PRM_CUDA(cudaGetLastError());
    // All of N may take long, and has no row blocks between which it could be cancelled.
    if (job.bits != nullptr) executor.wait();
  }
}

}  // namespace

void launch_matrices(const TileJob& job, const LeapingWalk& walk, const CudaExecutor& executor) {
  launch(job, walk, executor);
}

void launch_matrices(const TileJob& job, const BallWalk& walk, const CudaExecutor& executor) {
  launch(job, walk, executor);
}

cudaError_t probe_kernel_image() {
  cudaFuncAttributes attributes{};
  return PRM_CUDA_STATUS(cudaFuncGetAttributes(&attributes, matrices_kernel<LeapingWalk>));
}

}  // namespace prm::cuda
