#include "kernels/base/thread_pool.hpp"

#include <utility>

#include "kernels/base/host_resources.hpp"

namespace prm {

ThreadPool::ThreadPool(int threads) {
  if (threads == 0) threads = usable_cores();
  try {
    for (int worker = 1; worker < threads; ++worker) {
      threads_.emplace_back(&ThreadPool::serve, this, worker);
    }
  } catch (...) {
    stop();
    throw;
  }
}

ThreadPool::~ThreadPool() {
  stop();
}

void ThreadPool::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  started_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::for_each(std::int64_t count, const Task& task) {
  if (count <= 1 || threads_.empty() || busy_.exchange(true)) {
    for (std::int64_t index = 0; index < count; ++index) task(index, 0);
    return;
  }
  std::unique_lock lock(mutex_);
  task_ = &task;
  count_ = count;
  next_ = 0;
  lock.unlock();
  started_.notify_all();
  drain(0);

  lock.lock();
  finished_.wait(lock, [&] { return helping_ == 0; });
  const std::exception_ptr error = std::exchange(error_, nullptr);
  busy_ = false;
  if (error) std::rethrow_exception(error);
}

void ThreadPool::serve(int worker) {
  std::unique_lock lock(mutex_);
  while (true) {
    started_.wait(lock, [&] { return stopping_ || next_ < count_; });
    if (stopping_) return;
    ++helping_;
    lock.unlock();
    drain(worker);
    lock.lock();
    if (--helping_ == 0) finished_.notify_one();
  }
}

void ThreadPool::drain(int worker) {
  try {
    for (std::int64_t index = next_++; index < count_; index = next_++) (*task_)(index, worker);
  } catch (...) {
    const std::lock_guard lock(mutex_);
    if (!error_) error_ = std::current_exception();
    next_ = count_;
  }
}

}  // namespace prm
