#include "io/files/checksum.hpp"

#include <xxhash.h>

#include <new>

namespace prm {

Checksum::Checksum() : state_(XXH3_createState(), [](auto* state) { XXH3_freeState(state); }) {
  if (!state_) throw std::bad_alloc();
  XXH3_64bits_reset(state_.get());
}

Checksum& Checksum::add_bytes(std::span<const std::byte> bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
  return *this;
}

std::uint64_t Checksum::value() const {
  return XXH3_64bits_digest(state_.get());
}

}  // namespace prm
