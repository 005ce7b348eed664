#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>

// Arrays in host memory that are left uninitialised. They are the CPU executor's buffers.

namespace prm {

/// Allocates uninitialised host memory. Throws std::bad_alloc; release it with std::free.
void* allocate_host(std::size_t bytes);

template <class T>
class HostBuffer {
 public:
  HostBuffer() = default;
  explicit HostBuffer(std::int64_t size)
      : data_(static_cast<T*>(allocate_host(size * sizeof(T)))), size_(size) {}

  T* data() const { return data_.get(); }
  std::int64_t size() const { return size_; }

 private:
  struct Free {
    void operator()(T* data) const { std::free(data); }
  };
  std::unique_ptr<T, Free> data_;
  std::int64_t size_ = 0;
};

}  // namespace prm
