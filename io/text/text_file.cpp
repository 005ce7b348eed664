#include "io/text/text_file.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <uchardet/uchardet.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "io/files/about_file.hpp"
#include "io/text/fields.hpp"
#include "kernels/base/sizes.hpp"

namespace prm {
namespace {

std::optional<std::string> to_utf8(std::string& bytes, const char* encoding) {
  const iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  const std::unique_ptr<void, int (*)(iconv_t)> owner(converter, iconv_close);
  std::string text;
  char* in = bytes.data();
  for (std::size_t in_left = bytes.size(); in_left > 0;) {
    std::array<char, 4096> piece{};
    char* out = piece.data();
    std::size_t out_left = piece.size();
    const std::size_t result = iconv(converter, &in, &in_left, &out, &out_left);
    if (result == static_cast<std::size_t>(-1) && errno != E2BIG) return std::nullopt;
    text.append(piece.data(), out);
  }
  return text;
}

/// Empty if uchardet cannot tell.
std::string guess_encoding(std::string_view bytes) {
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  return uchardet_get_charset(detector.get());
}

std::string read_bytes(const std::filesystem::path& path, TextLimit limit) {
  const auto failed = [] {
    return Error(Failure::kInput,
                 fmt::format("cannot read it: {}", std::generic_category().message(errno)));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (!file) throw failed();
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
    limit.check(std::filesystem::file_size(path, ignored));
  }
  std::string bytes;
  std::array<char, 1 << 16> piece{};
  while (const std::size_t size = std::fread(piece.data(), 1, piece.size(), file.get())) {
    bytes.append(piece.data(), size);
    limit.check(bytes.size());
  }
  if (std::ferror(file.get()) != 0) throw failed();
  check_not_lfs_pointer(bytes);
  return bytes;
}

}  // namespace

std::string decode_text(std::string bytes, const Monitor& monitor) {
  // Large tables are nearly always ASCII, which needs no copy.
  if (std::ranges::all_of(bytes, [](unsigned char c) { return c > 0 && c < 128; })) return bytes;

  // Valid UTF-8 is never guessed at: on a few words, a detector may take it for a code page.
  const auto is_text = [](const auto& text) { return text && text->find('\0') == text->npos; };
  std::optional<std::string> text = to_utf8(bytes, "UTF-8");
  if (!is_text(text)) {
    const std::string encoding = guess_encoding(bytes);
    text = to_utf8(bytes, encoding.c_str());
    if (encoding.empty() || !is_text(text)) {
      throw Error(
          Failure::kInput,
          "it is not text in an encoding that can be told; save it as plain text or CSV, in UTF-8");
    }
    if (!encoding.starts_with("UTF")) {
      monitor.warn(fmt::format(
          "text that is not UTF-8 is read as {}; if names look wrong, save the file as UTF-8",
          encoding));
    }
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  while (text->starts_with(kByteOrderMark)) text->erase(0, kByteOrderMark.size());
  return *std::move(text);
}

std::string read_text(const std::filesystem::path& path, const Monitor& monitor, TextLimit limit) {
  return about_file(path, [&] { return decode_text(read_bytes(path, limit), monitor); });
}

void check_not_lfs_pointer(std::string_view head) {
  if (!head.starts_with("version https://git-lfs")) return;
  throw Error(Failure::kInput, "it is a Git LFS pointer; fetch the file with `git lfs pull`");
}

void TextLimit::check(std::uint64_t size) const {
  if (size <= bytes) return;
  throw Error(Failure::kLimit,
              fmt::format("it is past the limit of {} for {}", format_bytes(bytes), of_what));
}

std::optional<std::string_view> Lines::next() {
  if (rest_.empty()) return std::nullopt;
  ++number_;
  const std::size_t length =
      std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) - rest_.begin();
  if (length > limits::kLineBytes) {
    throw Error(Failure::kLimit, fmt::format("line {} is past the limit of {} for one line",
                                             number_, format_bytes(limits::kLineBytes)));
  }
  const std::string_view line = rest_.substr(0, length);
  rest_.remove_prefix(length);
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  return line;
}

std::optional<std::string_view> Lines::next_filled() {
  while (const auto line = next()) {
    if (const std::string_view filled = trim(*line); !filled.empty()) return filled;
  }
  return std::nullopt;
}

void reject_line(std::int64_t line, std::string_view message) {
  throw Error(Failure::kInput, fmt::format("line {}: {}", line, message));
}

}  // namespace prm
