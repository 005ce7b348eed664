#include "app/cli/batch_report.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <cerrno>
#include <fstream>
#include <set>

#include "app/cli/json.hpp"
#include "io/files/output_file.hpp"

namespace prm {
namespace {

namespace fs = std::filesystem;

void keep_lines_of_others(const fs::path& report, std::span<const BatchItem> items) {
  // Through JSON, which changes the bytes of a name that is not UTF-8.
  const auto name_of = [](const fs::path& output) {
    return json_line(Json(fs::absolute(output).lexically_normal().string()));
  };
  std::set<std::string> own;
  for (const BatchItem& item : items) own.insert(name_of(item.output));

  const fs::path archive = fs::path(report).replace_extension(".earlier.jsonl");
  OutputFile out(archive);
  bool has_lines = false;
  for (const fs::path& file : {archive, report}) {
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) {
      const Json record = Json::parse(line, nullptr, false);
      if (!record.contains("output") || !record["output"].is_string()) continue;
      if (own.contains(name_of(record["output"].get<std::string>()))) continue;
      out.append(line + '\n');
      has_lines = true;
    }
  }
  if (has_lines || fs::exists(archive)) out.commit();
}

}  // namespace

ReportFile::ReportFile(const fs::path& file, std::span<const BatchItem> items)
    : file_(file),
      descriptor_(::open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  check(static_cast<bool>(descriptor_));
  if (!fs::is_regular_file(file)) return;
  // Where the file system has no locks, appending still keeps the lines whole.
  if (::flock(descriptor_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error(Failure::kUsage, fmt::format("another batch is writing {}; wait for it to end, or "
                                             "give this one another --out-dir",
                                             file.string()));
  }
  if (fs::is_empty(file)) return;
  keep_lines_of_others(file, items);
  check(::ftruncate(descriptor_.get(), 0) == 0);
}

void ReportFile::add(std::string_view line) const {
  while (!line.empty()) {
    const ssize_t done = ::write(descriptor_.get(), line.data(), line.size());
    check(done > 0);
    line.remove_prefix(done);
  }
}

void ReportFile::check(bool succeeded) const {
  if (succeeded) return;
  throw Error(Failure::kRuntime, fmt::format("cannot write {}: {}", file_.string(),
                                             std::generic_category().message(errno)));
}

}  // namespace prm
