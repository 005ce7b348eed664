#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace prm {

/// Valid UTF-8 from UTF-8, UTF-16 or UTF-32 with a byte order mark (which is dropped), UTF-16
/// without one, or else Windows-1252. Line ends are left alone. Throws kInput for anything else.
std::string decode_text(std::string bytes);

/// The decoded text of a file or pipe. Throws kInput or kLimit naming the file.
std::string read_text(const std::filesystem::path& path);

/// Throws kLimit past limits::kTextBytes.
void check_text_size(std::uint64_t bytes);

/// Walks a text line by line. LF, CRLF and CR each end a line.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// Without its end. Throws kLimit for a line longer than limits::kLineBytes.
  std::optional<std::string_view> next();
  /// The next line that is not blank, without the space around it.
  std::optional<std::string_view> next_filled();
  /// Of the line last returned, from 1.
  std::int64_t number() const { return number_; }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  std::int64_t number_ = 0;
};

/// Throws kInput with "line N: " before the message.
[[noreturn]] void reject_line(std::int64_t line, std::string_view message);

}  // namespace prm
