#include "io/files/temporary_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <ctime>
#include <string_view>
#include <system_error>

namespace prm {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEnding = ".prm-tmp";
/// Leaves room for the ending within the 255 bytes of a file name.
constexpr std::size_t kLongestStem = 200;
/// On a file system without locks, only age tells that a writer is gone.
constexpr std::time_t kAbandonedAfterSeconds = 24 * 3600;

fs::path numbered(const fs::path& beside, int number) {
  const std::string stem = beside.filename().string().substr(0, kLongestStem);
  return beside.parent_path() / fmt::format(".{}.{}{}", stem, number, kEnding);
}

enum class Lock { kTaken, kHeldByAnother, kUnsupported };

/// This kind of lock belongs to the descriptor, so it also holds between threads, and survives a
/// library's opening and closing the same file.
Lock try_lock(const Descriptor& file) {
  struct flock lock{};
  lock.l_type = F_WRLCK;
  if (::fcntl(file.get(), F_OFD_SETLK, &lock) == 0) return Lock::kTaken;
  return errno == EAGAIN || errno == EACCES ? Lock::kHeldByAnother : Lock::kUnsupported;
}

bool still_named(const Descriptor& file, const fs::path& name) {
  struct stat opened{};
  struct stat named{};
  return ::fstat(file.get(), &opened) == 0 && ::lstat(name.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/// Returns whether there was a file of that name.
bool remove_if_abandoned(const fs::path& name) {
  struct stat status{};
  if (::lstat(name.c_str(), &status) != 0) return false;
  if (!S_ISREG(status.st_mode)) return true;
  const Descriptor file(::open(name.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC));
  const Lock lock = file ? try_lock(file) : Lock::kHeldByAnother;
  const bool old = std::time(nullptr) - status.st_mtime > kAbandonedAfterSeconds;
  if ((lock == Lock::kTaken || (lock == Lock::kUnsupported && old)) && still_named(file, name)) {
    ::unlink(name.c_str());
  }
  return true;
}

}  // namespace

TemporaryFile::TemporaryFile(const fs::path& beside) {
  for (int number = 0; remove_if_abandoned(numbered(beside, number));) ++number;

  for (int number = 0;; ++number) {
    path_ = numbered(beside, number);
    descriptor_ = Descriptor(::open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!descriptor_) {
      if (errno != EEXIST) throw std::system_error(errno, std::generic_category());
    } else if (try_lock(descriptor_) != Lock::kHeldByAnother && still_named(descriptor_, path_)) {
      return;  // Otherwise another writer took it for abandoned before it was locked.
    }
  }
}

TemporaryFile::~TemporaryFile() {
  if (still_named(descriptor_, path_)) ::unlink(path_.c_str());
}

int TemporaryFile::rename_to(const fs::path& target) {
  if (!still_named(descriptor_, path_)) return ESTALE;
  return std::rename(path_.c_str(), target.c_str()) == 0 ? 0 : errno;
}

bool is_temporary_output(const fs::path& file) {
  return file.extension() == kEnding;
}

}  // namespace prm
