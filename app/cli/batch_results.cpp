#include "app/cli/batch_results.hpp"

#include <fmt/core.h>

#include "app/cli/console.hpp"
#include "app/cli/json.hpp"
#include "app/cli/table.hpp"

namespace prm {

using Status = MapRecord::Status;

std::string as_text(const BatchFacts& facts) {
  Table table("llrrrrr");
  table.add({"map", "status", "nodes", "edges", "components", "read", "build"});
  for (std::size_t i = 0; i < facts.maps.size(); ++i) {
    const BatchFacts::Row& map = facts.maps[i];
    std::vector<std::string> row{facts.items[i].map.string(), std::string(name_of(map.status))};
    if (map.status != Status::kFailed) {
      row.push_back(format_count(map.nodes));
      row.push_back(format_count(map.edges));
      row.push_back(format_count(map.components));
      row.push_back(format_seconds(map.read_s));
    }
    if (map.status == Status::kOk) row.push_back(format_seconds(map.build_s));
    table.add(std::move(row));
  }
  return fmt::format("{}\n{} ok, {} skipped, {} failed in {}; the report is {}\n", table.text(),
                     facts.count(Status::kOk), facts.count(Status::kSkipped),
                     facts.count(Status::kFailed), format_seconds(facts.seconds),
                     printable(facts.report.string()));
}

std::string as_json(const BatchFacts& facts) {
  return json_line({{"status", facts.count(Status::kFailed) > 0 ? "failed" : "ok"},
                    {"maps", facts.maps.size()},
                    {"ok", facts.count(Status::kOk)},
                    {"skipped", facts.count(Status::kSkipped)},
                    {"failed", facts.count(Status::kFailed)},
                    {"seconds", facts.seconds},
                    {"report", facts.report.string()}});
}

std::string report_line(const MapRecord& record, bool with_profile) {
  const auto unless_failed = [&](std::int64_t count) {
    return record.status == Status::kFailed ? Json() : Json(count);
  };
  Json json{{"map", record.item.map.string()},
            {"output", record.item.output.string()},
            {"status", name_of(record.status)},
            {"nodes", unless_failed(record.nodes)},
            {"edges", unless_failed(record.edges)},
            {"components", unless_failed(record.components)},
            {"backend", record.backend.empty() ? Json() : Json(record.backend)},
            {"read_seconds", record.read_s},
            {"build_seconds", record.build_s},
            {"commit_seconds", record.commit_s},
            {"warnings", record.warnings},
            {"error", record.status == Status::kFailed ? Json(record.error) : Json()}};
  if (with_profile) json["profile"] = json_of(record.profile);
  if (record.verification) json["verification"] = json_of(*record.verification);
  return json_line(json);
}

}  // namespace prm
