#include "kernels/base/host_resources.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <string>
#include <thread>
#include <vector>

namespace prm {
namespace {

namespace fs = std::filesystem;

/// The folders of this process's cgroups that hold `controller`, and their ancestors, whose limits
/// bind as well. Version 2 has one tree; version 1 has a tree per controller.
std::vector<fs::path> cgroup_folders(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream list(root / "proc/self/cgroup");
  for (std::string id, names, path;
       std::getline(list, id, ':') && std::getline(list, names, ':') && std::getline(list, path);) {
    if (!names.empty() && (',' + names + ',').find(',' + controller + ',') == std::string::npos) {
      continue;
    }
    folders.push_back(root / "sys/fs/cgroup" / names);
    for (const fs::path& part : fs::path(path).relative_path()) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

/// The numbers that a file starts with: none if it is missing or says "max".
std::vector<double> numbers_in(const fs::path& file) {
  std::vector<double> numbers;
  std::ifstream stream(file);
  for (double number = 0; stream >> number;) numbers.push_back(number);
  return numbers;
}

}  // namespace

int usable_cores(const fs::path& root) {
  cpu_set_t mask;
  double cores = sched_getaffinity(0, sizeof mask, &mask) == 0
                     ? CPU_COUNT(&mask)
                     : static_cast<int>(std::thread::hardware_concurrency());
  for (const fs::path& folder : cgroup_folders(root, "cpu")) {
    std::vector<double> quota_and_period;
    for (const char* name : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
      for (const double number : numbers_in(folder / name)) quota_and_period.push_back(number);
    }
    if (quota_and_period.size() == 2 && quota_and_period[0] > 0) {
      cores = std::min(cores, std::ceil(quota_and_period[0] / quota_and_period[1]));
    }
  }
  return std::max(1, static_cast<int>(cores));
}

std::uint64_t available_memory(const fs::path& root) {
  double bytes = 0x1p62;
  std::ifstream info(root / "proc/meminfo");
  std::string key;
  for (double kibibytes = 0; info >> key >> kibibytes;
       info.ignore(std::numeric_limits<std::streamsize>::max(), '\n')) {
    if (key == "MemAvailable:") bytes = kibibytes * 1024;
  }
  for (const fs::path& folder : cgroup_folders(root, "memory")) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      for (const double limit : numbers_in(folder / name)) bytes = std::min(bytes, limit);
    }
  }
  return static_cast<std::uint64_t>(bytes);
}

}  // namespace prm
