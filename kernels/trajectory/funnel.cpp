#include "kernels/trajectory/funnel.hpp"

#include <algorithm>
#include <bit>

// A run of free cells in a row is convex, so the gates by which a line passes from row to row say
// all about its way round the obstacles. The shortest thread through them is that of Lee and
// Preparata, "Euclidean Shortest Paths in the Presence of Rectilinear Barriers", 1984.

namespace prm {
namespace {

/// The columns from `begin` up to `end`, which are free both in row `y` and in the row below.
struct Gate {
  int y;
  int begin;
  int end;
  int way;  ///< 1 if the line goes up through it, -1 if down.
  /// At each of its ends: 1 where only the row below is blocked, -1 only the row above, else 0.
  int first_post;
  int last_post;

  /// The post on that side of the line, moved away from its obstacle.
  Peg post(int side) const {
    return {side == way ? Vec{begin + kThreadGap, y + first_post * kThreadGap}
                        : Vec{end - kThreadGap, y + last_post * kThreadGap},
            side};
  }
};

/// No thread leaves the columns that its line spans, so gates end there at the latest.
class Gates {
 public:
  Gates(BitGridView blocked, int begin, int end) : blocked_(blocked), begin_(begin), end_(end) {}

  const std::vector<Gate>& passed() const { return passed_; }

  void follow(Vec from, Vec to) {
    const int way = to.y > from.y ? 1 : -1;
    const double slope = (to.x - from.x) / (to.y - from.y);
    for (int row = static_cast<int>(from.y); row != static_cast<int>(to.y); row += way) {
      const int y = std::max(row, row + way);
      pass(std::clamp(static_cast<int>(from.x + (y - from.y) * slope), begin_, end_ - 1), y, way);
    }
  }

 private:
  void pass(int x, int y, int way) {
    const std::uint64_t* above = blocked_.words + blocked_.word_index({0, y, 0});
    const std::uint64_t* below = above - blocked_.words_per_row();
    int word = x >> 6;
    std::uint64_t bits = (above[word] | below[word]) & ~std::uint64_t{0} >> (63 - (x & 63));
    while (bits == 0 && word > begin_ >> 6) --word, bits = above[word] | below[word];
    const int begin = std::max(word * 64 + 64 - std::countl_zero(bits), begin_);
    word = x >> 6;
    bits = (above[word] | below[word]) & ~std::uint64_t{0} << (x & 63);
    while (bits == 0 && word < (end_ - 1) >> 6) ++word, bits = above[word] | below[word];
    const int end = std::min(word * 64 + std::countr_zero(bits), end_);

    const auto post = [&](int column) {
      if (column < begin_ || column >= end_) return 0;
      return static_cast<int>((below[column >> 6] >> (column & 63) & 1) -
                              (above[column >> 6] >> (column & 63) & 1));
    };
    const Gate gate{y, begin, end, way, post(begin - 1), post(end)};
    if (gate.first_post == 0 && gate.last_post == 0) return;
    if (!passed_.empty() && passed_.back().y == y && passed_.back().begin == begin) {
      passed_.pop_back();
    } else {
      passed_.push_back(gate);
    }
  }

  BitGridView blocked_;
  int begin_;
  int end_;
  std::vector<Gate> passed_;
};

/// The thread as far as it is certain, and the shortest ways from there to the last post on each
/// side.
class Funnel {
 public:
  Funnel(Vec start, std::size_t most_posts)
      : thread_{{start}},
        ways_(2 * most_posts + 1),
        apex_(most_posts),
        left_(apex_),
        right_(apex_) {
    ways_[apex_] = start;
  }

  void add(Peg post) {
    post.side > 0 ? add<1>(post.at, left_, right_) : add<-1>(post.at, right_, left_);
  }

  std::vector<Peg> finish(Vec goal) && {
    add({goal, 1});
    while (++apex_ < left_) thread_.push_back({ways_[apex_], 1});
    thread_.push_back({goal});
    return std::move(thread_);
  }

 private:
  template <int kSide>
  void add(Vec post, std::ptrdiff_t& own, std::ptrdiff_t other) {
    const auto bend = [&](std::ptrdiff_t from, std::ptrdiff_t to) {
      return kSide * turn(ways_[to] - ways_[from], post - ways_[to]);
    };
    while (own != apex_ && bend(own - kSide, own) <= 0) own -= kSide;
    while (own == apex_ && apex_ != other && bend(apex_, apex_ - kSide) < 0) {
      own = apex_ -= kSide;
      thread_.push_back({ways_[apex_], -kSide});
    }
    ways_[own += kSide] = post;
  }

  std::vector<Peg> thread_;
  /// The funnel's two sides in one array, from `right_` over `apex_` to `left_`.
  std::vector<Vec> ways_;
  std::ptrdiff_t apex_;
  std::ptrdiff_t left_;
  std::ptrdiff_t right_;
};

}  // namespace

std::vector<Peg> pulled_thread(std::span<const Vec> line, BitGridView blocked) {
  const auto off_the_sides = [](double at, int cells) {
    const int cell = std::clamp(static_cast<int>(at), 0, cells - 1);
    return std::clamp(at, cell + 3 * kThreadGap, cell + 1 - 3 * kThreadGap);
  };
  const auto end_at = [&](Vec at) {
    return Vec{off_the_sides(at.x, blocked.extent.nx), off_the_sides(at.y, blocked.extent.ny)};
  };
  const Vec start = end_at(line.front());
  const Vec goal = end_at(line.back());
  const auto [left, right] = std::ranges::minmax(line, {}, &Vec::x);
  Gates gates(blocked, static_cast<int>(end_at(left).x), static_cast<int>(end_at(right).x) + 1);
  for (std::size_t i = 1; i < line.size(); ++i) {
    gates.follow(i == 1 ? start : line[i - 1], i + 1 == line.size() ? goal : line[i]);
  }

  Funnel funnel(start, 4 * gates.passed().size() + 1);
  const Gate* last = nullptr;
  for (const Gate& gate : gates.passed()) {
    int inner = 1;
    if (last != nullptr && last->y == gate.y) {
      // Where the line turns back, its outer side runs along the middle of the row between.
      inner = gate.begin < last->begin ? last->way : gate.way;
      for (const Gate* end : {last, &gate}) {
        funnel.add({{end->post(-inner).at.x, gate.y + 0.5 * last->way}, -inner});
      }
    }
    funnel.add(gate.post(inner));
    funnel.add(gate.post(-inner));
    last = &gate;
  }
  return std::move(funnel).finish(goal);
}

}  // namespace prm
