#pragma once

#include <future>
#include <memory>
#include <mutex>
#include <vector>

#include "app/batch/record.hpp"
#include "io/files/output_file.hpp"

namespace prm {

/// Runs a batch's builds. A small one is mostly steps for a single core, so several run at once,
/// each on a context of its own with a share of the threads. A large one has the machine to itself.
class Builders {
 public:
  /// The output that is left to commit.
  using Output = std::future<std::unique_ptr<OutputFile>>;

  Builders(const Context& context, std::size_t maps);

  /// Once such a job is started, the next must wait until only so many are unfinished.
  std::size_t room_after(const BuildJob& job) const;
  /// Starts a small build. A large one runs on the thread that asks for its output. Both fill the
  /// record, which must stay where it is until then.
  Output start(BuildJob job, MapRecord& record, Monitor monitor);

  /// Hold this to call HDF5 while builds run.
  std::mutex& hdf5() { return hdf5_; }

 private:
  Context whole_;
  std::vector<Context> shares_;
  std::size_t started_ = 0;
  std::mutex hdf5_;
};

}  // namespace prm
