#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

struct XXH3_state_s;

namespace prm {

/// XXH3-64 of all bytes added so far, however they were split.
class Checksum {
 public:
  Checksum();

  template <class T>
  Checksum& add(std::span<T> values) {
    return add_bytes(std::as_bytes(values));
  }
  std::uint64_t value() const;

 private:
  Checksum& add_bytes(std::span<const std::byte> bytes);

  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

}  // namespace prm
