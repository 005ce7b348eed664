#include "kernels/base/host_resources.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <map>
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

/// The lines of a file that start with a name and a number.
std::map<std::string, double> entries_in(const fs::path& file) {
  std::map<std::string, double> entries;
  std::ifstream stream(file);
  for (std::string key; stream >> key >> entries[key];) {
    stream.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  return entries;
}

/// What a cgroup holds, without the file cache that it would give up. Both versions' names are
/// here.
double memory_in_use(const fs::path& cgroup) {
  double bytes = 0;
  for (const char* name : {"memory.current", "memory.usage_in_bytes"}) {
    for (const double used : numbers_in(cgroup / name)) bytes = used;
  }
  std::map<std::string, double> stat = entries_in(cgroup / "memory.stat");
  const std::string whole = stat.contains("total_inactive_file") ? "total_" : "";
  return std::max(0.0, bytes - stat[whole + "inactive_file"] - stat[whole + "active_file"]);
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
  const std::map<std::string, double> info = entries_in(root / "proc/meminfo");
  double bytes = info.contains("MemAvailable:") ? info.at("MemAvailable:") * 1024 : 0x1p62;
  for (const fs::path& folder : cgroup_folders(root, "memory")) {
    for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
      for (const double limit : numbers_in(folder / name)) {
        bytes = std::min(bytes, limit - memory_in_use(folder));
      }
    }
  }
  return static_cast<std::uint64_t>(std::max(bytes, 0.0));
}

}  // namespace prm
