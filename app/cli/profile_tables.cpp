#include <fmt/core.h>

#include <algorithm>

#include "app/cli/results.hpp"
#include "app/cli/table.hpp"
#include "kernels/base/sizes.hpp"

namespace prm {
namespace {

/// "18.1 MiB", "1.8 M pairs".
std::string amount(double size, const std::string& unit) {
  if (unit == "bytes") return format_bytes(size);
  if (size < 1e4) return fmt::format("{:.0f} {}", size, unit);
  char prefix = 0;
  for (const char next : {'k', 'M', 'G', 'T'}) {
    if (size < 999.5) break;
    size /= 1e3;
    prefix = next;
  }
  return fmt::format("{:.3g} {} {}", size, prefix, unit);
}

const Stage* find_stage(const Profile& profile, const std::string& name) {
  const auto stage = std::ranges::find(profile.stages(), name, &Stage::name);
  return stage == profile.stages().end() ? nullptr : &*stage;
}

std::string time_beside(const Stage* stage, const Stage* rival) {
  if (stage == nullptr) return "-  ";
  const bool faster = rival != nullptr && stage->seconds < rival->seconds;
  return format_seconds(stage->seconds) + (faster ? " *" : "  ");
}

}  // namespace

std::string profile_table(const Profile& profile) {
  Table table("lrrr");
  table.add({"stage", "time", "size", "throughput"});
  for (const Stage& stage : profile.stages()) {
    std::vector<std::string> row{stage.name, format_seconds(stage.seconds)};
    if (stage.size > 0) row.push_back(amount(stage.size, stage.unit));
    if (stage.size > 0 && stage.seconds > 0) {
      row.push_back(amount(stage.size / stage.seconds, stage.unit) + "/s");
    }
    table.add(std::move(row));
  }
  return table.text();
}

std::string comparison_table(const BuildResult& result) {
  const Verification& other = *result.verification;
  Profile either = result.profile;
  for (const Stage& stage : other.profile.stages()) either.add(stage);

  Table table("lrr");
  table.add({"stage", result.backend + "  ", other.against + "  "});
  for (const Stage& stage : either.stages()) {
    const Stage* ours = find_stage(result.profile, stage.name);
    const Stage* theirs = find_stage(other.profile, stage.name);
    table.add({stage.name, time_beside(ours, theirs), time_beside(theirs, ours)});
  }
  return table.text() + fmt::format("* faster\nverified: {} compared, all identical\n",
                                    format_count(other.values_compared, "value"));
}

}  // namespace prm
