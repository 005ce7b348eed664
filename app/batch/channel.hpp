#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <span>
#include <type_traits>

#include "io/files/descriptor.hpp"

namespace prm {

/// The other process has closed its end, or has died.
struct ChannelClosed : std::exception {};

/// Carries values between two processes of the same executable, over a socket. One function,
/// `carry`, lists a type's members for both directions, so the two cannot drift apart.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  /// `check` is called while a read waits, and ends the wait by throwing.
  void on_wait(std::function<void()> check) { check_ = std::move(check); }

  template <class T>
  void send(T value) {
    is_sending_ = true;
    carry(*this, value);
  }
  template <class T>
  T receive() {
    is_sending_ = false;
    T value{};
    carry(*this, value);
    return value;
  }

  // For the `carry` functions.
  bool is_sending() const { return is_sending_; }
  void carry_bytes(std::span<std::byte> bytes);
  template <class... Members>
  void carry_all(Members&... members) {
    (carry(*this, members), ...);
  }

 private:
  Descriptor socket_;
  std::function<void()> check_ = [] {};
  bool is_sending_ = false;
};

template <class T>
  requires std::is_trivially_copyable_v<T>
void carry(Channel& channel, T& value) {
  channel.carry_bytes(std::as_writable_bytes(std::span(&value, 1)));
}

/// A string or a vector.
template <class List>
  requires requires(List list) { list.resize(0); }
void carry(Channel& channel, List& list) {
  std::uint64_t size = list.size();
  carry(channel, size);
  list.resize(size);
  if constexpr (std::is_trivially_copyable_v<typename List::value_type>) {
    channel.carry_bytes(std::as_writable_bytes(std::span(list)));
  } else {
    for (auto& item : list) carry(channel, item);
  }
}

}  // namespace prm
