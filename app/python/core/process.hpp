#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <set>

#include "app/pipeline/explain.hpp"

/// What all Python threads of a process share, and what becomes of it in a fork. All but FileTurn
/// and `with_cuda` rely on the GIL.
namespace prm::python {

/// The context with these settings. The latest few are kept, so CUDA starts once.
Context context_for(const RuntimeSettings& settings);

/// Runs work that may start CUDA, on any thread. Throws kUnavailable in a process that was forked
/// after such work.
void with_cuda(const std::function<void()>& work);

/// The right to call HDF5, which one thread has at a time. The library may also be h5py's, so its
/// filter plugins are off only meanwhile.
class FileTurn {
 public:
  explicit FileTurn(const Monitor& monitor);
  ~FileTurn();
  FileTurn(const FileTurn&) = delete;
  FileTurn& operator=(const FileTurn&) = delete;

 private:
  std::unique_lock<std::timed_mutex> lock_;
  unsigned plugins_ = 0;
};

/// For `os.register_at_fork`.
void before_fork();
void after_fork(bool in_child);

/// A roadmap that can work with other settings than it was made with, and in a forked process.
class HeldRoadmap {
 public:
  explicit HeldRoadmap(Roadmap roadmap);
  ~HeldRoadmap();
  HeldRoadmap(const HeldRoadmap&) = delete;
  HeldRoadmap& operator=(const HeldRoadmap&) = delete;

  const RoadmapData& data() const { return state_->home.data(); }
  const RuntimeSettings& runtime() const { return state_->home.context().settings(); }
  Roadmap on(const RuntimeSettings& settings);
  /// The kinds of query that have lately been quick with the roadmap's own settings.
  std::set<std::pair<double, std::optional<On>>>& quick_kinds() { return state().quick_kinds; }
  UnknownSpace& unknown_space();

 private:
  struct State {
    Roadmap home;
    int forks;
    std::optional<Roadmap> guest;
    std::set<std::pair<double, std::optional<On>>> quick_kinds;
    std::unique_ptr<UnknownSpace> unknown_space;
  };

  State& state();

  std::unique_ptr<State> state_;
};

}  // namespace prm::python
