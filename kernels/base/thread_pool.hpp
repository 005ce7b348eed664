#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace prm {

/// A pool of threads that runs parallel loops. The caller works too, so a pool of one starts no
/// thread.
class ThreadPool {
 public:
  /// `worker` is below size(), and no two tasks of one loop run with the same value at once.
  using Task = std::function<void(std::int64_t index, int worker)>;

  /// 0 means as many threads as this process may use.
  explicit ThreadPool(int threads = 0);
  ~ThreadPool();

  int size() const { return static_cast<int>(threads_.size()) + 1; }

  /// Runs the task for each index below `count`, handed out in order, and returns when all are
  /// done. The first exception stops the loop and is thrown here. A loop started while another is
  /// running, from a task or from another thread, runs on its caller alone.
  void for_each(std::int64_t count, const Task& task);

 private:
  void serve(int worker);
  void drain(int worker);
  void stop();

  std::vector<std::thread> threads_;
  std::atomic<bool> busy_ = false;
  std::atomic<std::int64_t> next_ = 0;

  std::mutex mutex_;
  std::condition_variable started_;
  std::condition_variable finished_;
  const Task* task_ = nullptr;
  std::int64_t count_ = 0;
  int helping_ = 0;
  bool stopping_ = false;
  std::exception_ptr error_;
};

}  // namespace prm
