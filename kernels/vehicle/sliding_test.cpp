#include "kernels/vehicle/sliding_test.hpp"

#include <algorithm>
#include <bit>
#include <deque>

namespace prm {
namespace {

using Words = std::pmr::vector<std::uint64_t>;

/// The lattice has kYawsPerCell yaws for each cell of the body's reach, within the two bounds
/// below.
constexpr double kYawsPerCell = 4;
constexpr int kFewestYaws = 16;
constexpr int kMostYaws = 256;

}  // namespace

/// A state of the lattice holds all poses whose pivot lies in one cell and whose yaw in one sector.
/// Each row of states is a bit set, computed when first needed.
class YawLattice {
 public:
  YawLattice(const VehicleSpace& space, double spare, std::pmr::memory_resource& memory)
      : space_(space),
        spare_(spare),
        ny_(space.field().view().ny),
        words_(space.field().blocked().view().words_per_row()),
        yaws_(std::clamp(static_cast<int>(kYawsPerCell * space.body().reach()), kFewestYaws,
                         kMostYaws)),
        masks_(yaws_),
        open_(rows(), &memory) {}

  int words() const { return words_; }
  int yaws() const { return yaws_; }
  std::int32_t rows() const { return yaws_ * ny_; }
  std::int32_t row_of(int y, int yaw) const { return (yaw + yaws_) % yaws_ * ny_ + y; }
  int sector_of(double yaw) const {
    return static_cast<int>(wrapped(yaw + kPi / yaws_, 0) / kFullTurn * yaws_) % yaws_;
  }
  /// A row at the map's side is its own neighbour there.
  std::array<std::int32_t, 4> neighbours(std::int32_t row) const {
    const int y = row % ny_;
    const int yaw = row / ny_;
    return {row_of(std::max(y - 1, 0), yaw), row_of(std::min(y + 1, ny_ - 1), yaw),
            row_of(y, yaw - 1), row_of(y, yaw + 1)};
  }

  /// A bit for each state of the row that may hold a free pose.
  const Words& open(std::int32_t row) {
    Words& bits = open_[row];
    if (!bits.empty()) return bits;
    const BitGridView blocked = space_.field().blocked().view();
    bits.resize(words_);
    for (int w = 0; w < words_; ++w) bits[w] = blocked.cells_in_word(w);
    for (const Run run : mask(row / ny_)) {
      const int y = row % ny_ + run.y;
      if (y < 0 || y >= ny_) return bits = Words(words_, bits.get_allocator());
      close(bits, blocked.words + blocked.word_index({0, y}), run);
    }
    return bits;
  }

 private:
  /// Cells of one row, counted from the pivot's.
  struct Run {
    int y;
    int first_x;
    int last_x;
  };

  /// The cells that the body reaches into, wherever in its state the pose lies.
  const std::vector<Run>& mask(int yaw) {
    std::optional<std::vector<Run>>& runs = masks_[yaw];
    if (runs) return *runs;
    runs.emplace();
    const DistanceView& map = space_.field().view();
    const Pose back = Pose::at(0, 0, -yaw * kFullTurn / yaws_);
    const auto reach = static_cast<int>(space_.body().reach() + spare_);
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        const Pose at =
            back.moved(static_cast<double>(x) * map.side_x, static_cast<double>(y) * map.side_y);
        if (space_.body().depth_of(at.x, at.y) + spare_ < at.distance_to({}) * kPi / yaws_)
          continue;
        if (runs->empty() || runs->back().y != y || runs->back().last_x != x - 1)
          runs->push_back({y, x, x});
        runs->back().last_x = x;
      }
    }
    return *runs;
  }

  /// Clears each state whose run meets a blocked cell of that row, or leaves the map.
  void close(Words& bits, const std::uint64_t* blocked, Run run) const {
    const int nx = space_.field().view().nx;
    const auto clear = [&](int first, int last) {
      for (first = std::max(first, 0), last = std::min(last, nx - 1); first <= last;
           first = (first | 63) + 1)
        bits[first / 64] &=
            ~(~0ULL << first % 64 & ~0ULL >> (63 - std::min(last, first | 63) % 64));
    };
    clear(0, -1 - run.first_x);
    clear(nx - run.last_x, nx - 1);
    for (int w = 0; w < words_; ++w) {
      for (std::uint64_t word = blocked[w]; word != 0;) {
        const int first = std::countr_zero(word);
        const int length = std::countr_one(word >> first);
        clear(64 * w + first - run.last_x, 64 * w + first + length - 1 - run.first_x);
        word &= word + (word & -word);
      }
    }
  }

  const VehicleSpace& space_;
  double spare_;
  int ny_;
  int words_;
  int yaws_;
  std::vector<std::optional<std::vector<Run>>> masks_;
  std::pmr::vector<Words> open_;
};

class LatticeFlood {
 public:
  LatticeFlood(YawLattice& lattice, std::pmr::memory_resource& memory)
      : lattice_(lattice),
        reached_(lattice.rows(), &memory),
        is_waiting_(lattice.rows(), false, &memory) {}

  void seed(Cell cell, int yaw) {
    Words bit(lattice_.words());
    bit[cell.x / 64] = std::uint64_t{1} << cell.x % 64;
    enter(lattice_.row_of(cell.y, yaw), bit);
  }
  bool is_shut_in() const { return waiting_.empty(); }

  /// Spreads the flood from the next waiting row, and returns whether it meets the other flood.
  bool advance(const LatticeFlood& other) {
    const std::int32_t row = waiting_.front();
    waiting_.pop_front();
    is_waiting_[row] = false;
    fill_runs(reached_[row], lattice_.open(row));
    for (const std::int32_t next : lattice_.neighbours(row)) enter(next, reached_[row]);
    for (std::size_t w = 0; w < other.reached_[row].size(); ++w) {
      if ((reached_[row][w] & other.reached_[row][w]) != 0) return true;
    }
    return false;
  }

 private:
  void enter(std::int32_t row, const Words& from) {
    const Words& open = lattice_.open(row);
    Words& bits = reached_[row];
    bits.resize(open.size());
    std::uint64_t news = 0;
    for (std::size_t w = 0; w < bits.size(); ++w) {
      news |= from[w] & open[w] & ~bits[w];
      bits[w] |= from[w] & open[w];
    }
    if (news == 0 || is_waiting_[row]) return;
    is_waiting_[row] = true;
    waiting_.push_back(row);
  }

  /// Fills each run of open states that has a reached one: upwards by a carry, and then downwards.
  static void fill_runs(Words& bits, const Words& open) {
    for (std::size_t w = 0; w < bits.size(); ++w) {
      if (w > 0) bits[w] |= bits[w - 1] >> 63 & open[w];
      bits[w] |= open[w] & ~(open[w] + bits[w]);
    }
    for (std::size_t w = bits.size(); w-- > 0;) {
      if (w + 1 < bits.size()) bits[w] |= bits[w + 1] << 63 & open[w];
      std::uint64_t through = open[w];
      for (int shift = 1; shift < 64; shift *= 2) {
        bits[w] |= bits[w] >> shift & through;
        through &= through >> shift;
      }
    }
  }

  YawLattice& lattice_;
  std::pmr::vector<Words> reached_;
  std::pmr::vector<bool> is_waiting_;
  std::deque<std::int32_t> waiting_;
};

struct SlidingTest::Floods {
  Floods(const VehicleSpace& space, double spare, std::pmr::memory_resource& memory)
      : lattice(space, spare, memory), from_start(lattice, memory), from_goal(lattice, memory) {}

  YawLattice lattice;
  LatticeFlood from_start;
  LatticeFlood from_goal;
};

SlidingTest::SlidingTest(const Pose& start, const Pose& goal, bool goal_takes_any_yaw, double spare,
                         const VehicleSpace& space, std::pmr::memory_resource& memory) {
  // The lattice lies on the map, and a pivot outside its body could leave that.
  if (space.body().depth_of(0, 0) < -1e-9) return;
  floods_ = std::make_unique<Floods>(space, spare, memory);
  const YawLattice& lattice = floods_->lattice;
  floods_->from_start.seed(space.cell_of(start), lattice.sector_of(start.yaw));
  for (int yaw = 0; yaw < lattice.yaws(); ++yaw) {
    if (goal_takes_any_yaw || yaw == lattice.sector_of(goal.yaw))
      floods_->from_goal.seed(space.cell_of(goal), yaw);
  }
}

SlidingTest::~SlidingTest() = default;

bool SlidingTest::is_shut_off(std::int64_t rows, const Monitor& monitor) {
  for (; floods_ && rows > 0; rows -= 2) {
    monitor.check();
    LatticeFlood& from_start = floods_->from_start;
    LatticeFlood& from_goal = floods_->from_goal;
    if (from_start.is_shut_in() || from_goal.is_shut_in()) return true;
    if (from_start.advance(from_goal) || from_goal.advance(from_start)) floods_.reset();
  }
  return false;
}

}  // namespace prm
