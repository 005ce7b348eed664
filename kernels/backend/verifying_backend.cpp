#include "kernels/backend/verifying_backend.hpp"

#include "kernels/backend/comparison.hpp"

namespace prm {
namespace {

class VerifyingRows : public RowSource {
 public:
  VerifyingRows(std::unique_ptr<RowSource> rows, std::unique_ptr<RowSource> expected,
                Verification& verification)
      : rows_(std::move(rows)), comparison_(verification.against), verification_(verification) {
    comparison_.expect_rows(std::move(expected));
  }

  std::optional<RowBlock> next() override {
    const std::optional<RowBlock> block = rows_->next();
    if (block) {
      comparison_.check(*block);
    } else {
      verification_.values_compared += comparison_.values_compared();
    }
    return block;
  }

 private:
  std::unique_ptr<RowSource> rows_;
  Comparison comparison_;
  Verification& verification_;
};

class VerifyingScene : public Scene {
 public:
  VerifyingScene(Backend& checked, Backend& reference, const BitGrid& blocked, Point resolution,
                 Verification& verification, const Monitor& monitor)
      : verification_(verification),
        checked_(checked.load(blocked, resolution, monitor)),
        reference_(reference.load(blocked, resolution, aside(monitor))) {}

  BitGrid inflate(const RobotModel& robot, const Monitor& monitor) override {
    BitGrid blocked = checked_->inflate(robot, monitor);
    check<std::uint64_t>("grid word", blocked.words(),
                         reference_->inflate(robot, aside(monitor)).words());
    return blocked;
  }

  void use_true_margin(const TrueMargin& margin, const Monitor& monitor) override {
    checked_->use_true_margin(margin, monitor);
    reference_->use_true_margin(margin, aside(monitor));
  }

  std::vector<Cell> sample(const Sampling& sampling, const Monitor& monitor) override {
    std::vector<Cell> nodes = checked_->sample(sampling, monitor);
    check<Cell>("node", nodes, reference_->sample(sampling, aside(monitor)));
    return nodes;
  }

  std::unique_ptr<RowSource> all_pairs(std::span<const Cell> nodes, const BlockLayout& layout,
                                       const Monitor& monitor) override {
    auto rows = checked_->all_pairs(nodes, layout, monitor);
    return std::make_unique<VerifyingRows>(
        std::move(rows), reference_->all_pairs(nodes, layout, aside(monitor)), verification_);
  }

  Graph near_pairs(std::span<const Cell> nodes, Connect connect, const GraphBudget& budget,
                   const Monitor& monitor) override {
    Graph graph = checked_->near_pairs(nodes, connect, budget, monitor);
    const Graph expected = reference_->near_pairs(nodes, connect, budget, aside(monitor));
    check<std::int64_t>("graph row", graph.indptr, expected.indptr);
    check<std::int32_t>("graph entry", graph.indices, expected.indices);
    return graph;
  }

  std::vector<std::uint8_t> listed_pairs(std::span<const Cell> nodes,
                                         std::span<const NodePair> pairs,
                                         const Monitor& monitor) override {
    std::vector<std::uint8_t> hits = checked_->listed_pairs(nodes, pairs, monitor);
    check<std::uint8_t>("pair", hits, reference_->listed_pairs(nodes, pairs, aside(monitor)));
    return hits;
  }

  std::shared_ptr<const CollisionChecker> checker(
      const std::shared_ptr<const BitGrid>& blocked) override {
    return checked_->checker(blocked);
  }

 private:
  /// A monitor for the reference back end, whose times go into a profile of their own.
  Monitor aside(const Monitor& monitor) const {
    return {.cancel = monitor.cancel, .profile = &verification_.profile};
  }

  template <class T>
  void check(const std::string& what, std::span<const T> found, std::span<const T> expected) {
    Comparison(verification_.against).check(what, found, expected);
    verification_.values_compared += std::ssize(found);
  }

  Verification& verification_;
  std::unique_ptr<Scene> checked_;
  std::unique_ptr<Scene> reference_;
};

class VerifyingBackend : public Backend {
 public:
  VerifyingBackend(std::shared_ptr<Backend> checked, std::shared_ptr<Backend> reference,
                   Verification& verification)
      : checked_(std::move(checked)),
        reference_(std::move(reference)),
        verification_(verification) {
    verification = {reference_->name()};
  }

  std::string name() const override { return checked_->name(); }
  std::string device() const override { return checked_->device(); }
  std::optional<std::uint64_t> device_memory() override { return checked_->device_memory(); }
  std::unique_ptr<Scene> load(const BitGrid& blocked, Point resolution,
                              const Monitor& monitor) override {
    return std::make_unique<VerifyingScene>(*checked_, *reference_, blocked, resolution,
                                            verification_, monitor);
  }
  std::unique_ptr<RowSource> all_poses(const PoseJob& job, const BlockLayout& layout,
                                       const Monitor& monitor) override {
    const Monitor aside{.cancel = monitor.cancel, .profile = &verification_.profile};
    return std::make_unique<VerifyingRows>(checked_->all_poses(job, layout, monitor),
                                           reference_->all_poses(job, layout, aside),
                                           verification_);
  }

 private:
  std::shared_ptr<Backend> checked_;
  std::shared_ptr<Backend> reference_;
  Verification& verification_;
};

}  // namespace

std::unique_ptr<Backend> make_verifying_backend(std::shared_ptr<Backend> checked,
                                                std::shared_ptr<Backend> reference,
                                                Verification& verification) {
  return std::make_unique<VerifyingBackend>(std::move(checked), std::move(reference), verification);
}

}  // namespace prm
