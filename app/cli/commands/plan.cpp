#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/cli/input_lines.hpp"
#include "app/cli/job.hpp"
#include "app/cli/output_checks.hpp"
#include "app/cli/results.hpp"
#include "app/cli/table.hpp"
#include "app/pipeline/explain.hpp"
#include "app/pipeline/resources.hpp"
#include "io/files/endings.hpp"
#include "io/maps/provenance.hpp"
#include "io/render/render.hpp"
#include "io/roadmap/map_checksum.hpp"
#include "io/roadmap/roadmap_reader.hpp"
#include "io/text/boxes.hpp"
#include "io/text/fields.hpp"
#include "io/text/points.hpp"
#include "io/text/queries.hpp"
#include "kernels/base/sizes.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

/// A long list is planned in blocks, and each block is shaped and printed in parts. Either may take
/// this share of the memory.
constexpr double kListShare = 1.0 / 8;
constexpr double kMostQueriesPerBlock = 1 << 15;
/// Until a block has shown how long the routes are.
constexpr double kBytesPerQueryAtFirst = 32 << 10;
constexpr double kBytesPerQuery = 256;
constexpr double kBytesPerPlannedPoint = 48;
constexpr std::size_t kMostAnswersPerPart = 1024;
/// Larger parts would be no faster.
constexpr double kMostBytesPerPart = 64 << 20;
/// A point as numbers, as JSON and twice as text.
constexpr double kBytesPerPrintedPoint = 400;

/// Plans and prints, and hands the routes to the table and the picture, if there are any.
class Answers {
 public:
  Answers(const Roadmap& roadmap, const Arguments& arguments, Console& console)
      : stored_(roadmap),
        roadmap_(roadmap),
        unknown_(std::in_place, roadmap),
        snap_m_(arguments.settings().build.snap_m),
        memory_(memory_budget(roadmap.context().settings(), *roadmap.context().cpu())),
        arguments_(arguments),
        console_(console),
        is_drawn_(arguments.path("plot").has_value()) {
    if (const std::optional<fs::path> output = arguments.path("output"))
      table_.emplace(*output, arguments.settings().route, map().georeference, map().has_poses);
  }

  const std::vector<Route>& drawn_routes() const { return drawn_; }
  const Map& map() const { return roadmap_->map; }
  void commit_table() {
    if (table_) table_->commit(console_.monitor());
  }

  /// Returns whether there is a route. Having none is this command's failure, and logged as one.
  bool answer_one(const Query& query) {
    const Route route = plan(query);
    const bool found = route.status == RouteStatus::kOk;
    console_.print(found || arguments_.flag("json") ? record(route)
                                                    : fmt::format("{}\n", name_of(route.status)));
    if (!found) console_.error(explain(route));
    return found;
  }

  void answer_all(std::span<const Query> queries) {
    const Stopwatch watch;
    std::int64_t solved = 0;
    double bytes_per_query = kBytesPerQueryAtFirst;
    for (std::size_t first = 0; first < queries.size();) {
      const auto fitting = static_cast<std::size_t>(
          std::clamp(kListShare * memory_.bytes / bytes_per_query, 1.0, kMostQueriesPerBlock));
      const auto block = queries.subspan(first, std::min(fitting, queries.size() - first));
      const auto total = static_cast<double>(queries.size());
      const Monitor of_block =
          console_.monitor().part(first / total, (first + block.size()) / total);
      const Routes routes =
          roadmap_.plan_all(block, snap_m_, of_block, queries.size() - first - block.size());
      solved +=
          std::ranges::count_if(routes.lengths_m(), [](double m) { return std::isfinite(m); });
      const double points = print(routes, block) / block.size();
      // The next routes may be longer, so blocks grow only by degrees.
      bytes_per_query =
          std::max(bytes_per_query / 2, kBytesPerQuery + kBytesPerPlannedPoint * points);
      first += block.size();
    }
    console_.monitor().note(fmt::format("found routes for {} of {} queries in {}",
                                        format_count(solved), format_count(std::ssize(queries)),
                                        format_seconds(watch.seconds())));
  }

  void answer_standard_input() {
    roadmap_.planner(console_.monitor());
    console_.detail("ready for queries on standard input");
    for_each_input_line(console_.monitor(),
                        [&](std::string_view line) { console_.print(answer(line)); });
  }

 private:
  Route plan(const Query& query) {
    Route route = roadmap_.plan(query, snap_m_, console_.monitor());
    finish({&route, 1}, {&query, 1});
    return route;
  }

  void finish(std::span<Route> routes, std::span<const Query> queries) {
    roadmap_.shape(routes, arguments_.settings().route, console_.monitor());
    unknown_->blame(routes, queries, snap_m_, console_.monitor());
  }

  void keep(const Route& route) {
    if (is_drawn_) {
      require_room_for_routes(drawn_points_ + route.points.size(), map(), memory_);
      drawn_points_ += route.points.size();
      drawn_.push_back(route);
    }
    if (table_) table_->add(route);
  }

  std::string record(const Route& route) {
    keep(route);
    return as_asked(Answer{route, map().georeference}, arguments_);
  }

  /// Returns how many points the routes had as they were planned.
  double print(const Routes& routes, std::span<const Query> queries) {
    const double most_points =
        std::min(kListShare * memory_.bytes, kMostBytesPerPart) / kBytesPerPrintedPoint;
    double planned_points = 0;
    for (std::size_t next = 0; next < queries.size();) {
      std::vector<Route> part;
      for (double points = 0;
           points < most_points && part.size() < kMostAnswersPerPart && next < queries.size();) {
        const Route& route = part.emplace_back(routes[next++]);
        planned_points += route.points.size();
        points += expected_points(route, arguments_.settings().route, map());
      }
      print_part(part, queries.subspan(next - part.size(), part.size()));
    }
    return planned_points;
  }

  /// Wording an answer takes longer than finding it, so all threads do that too.
  void print_part(std::span<Route> part, std::span<const Query> queries) {
    finish(part, queries);
    std::vector<std::string> lines(part.size());
    roadmap_.context().threads().for_each(std::ssize(part), [&](std::int64_t i, int /*worker*/) {
      lines[i] = as_asked(Answer{part[i], map().georeference}, arguments_);
    });
    console_.monitor().check();
    console_.print(fmt::format("{}", fmt::join(lines, "")));
    for (const Route& route : part) keep(route);
  }

  std::string adopt(const Roadmap& roadmap) {
    roadmap_ = roadmap;
    unknown_.emplace(roadmap);
    const Json json{{"status", "updated"}, {"length", nullptr}, {"points", Json::array()}};
    return as_asked(Summary{"updated\n", json}, arguments_);
  }

  std::string answer(std::string_view line) {
    // Its end has been cut off, so what is left may say something else.
    if (line.size() > limits::kLineBytes) {
      return refuse(RouteStatus::kInvalid, fmt::format("the line is past the limit of {}",
                                                       format_bytes(limits::kLineBytes)));
    }
    if (trim(line) == "reset") return adopt(stored_);
    Query query;
    std::optional<MapChange> change;
    try {
      change = parse_change(trim(line), roadmap_->map);
      if (!change) query = parse_query(line, roadmap_->map, console_.monitor());
    } catch (const Error& error) {
      return refuse(RouteStatus::kInvalid, error.what());
    }
    // A change that fails ends the run, since later routes would cross what it was to block.
    if (change)
      return adopt(roadmap_
                       .update(*change, console_.monitor(),
                               roadmap_.plans_on() == On::kMap ? Roadmap::KeepNodes::kNo
                                                               : Roadmap::KeepNodes::kYes)
                       .roadmap);
    try {
      return record(plan(query));
    } catch (const MemoryShortage& error) {
      return refuse(RouteStatus::kOutOfMemory, error.what());
    }
  }

  std::string refuse(RouteStatus status, const std::string& problem) {
    keep({status});
    const std::string text = fmt::format("{}: {}\n", name_of(status), printable(problem));
    return as_asked(Summary{text, no_route(name_of(status), problem)}, arguments_);
  }

  const Roadmap& stored_;
  Roadmap roadmap_;  ///< With the changes that standard input has made.
  std::optional<UnknownSpace> unknown_;
  double snap_m_;
  MemoryBudget memory_;
  const Arguments& arguments_;
  Console& console_;
  std::optional<RoutesCsv> table_;
  bool is_drawn_;
  std::vector<Route> drawn_;
  double drawn_points_ = 0;
};

void check_question(const Arguments& arguments) {
  const OptionValue* from = arguments.find("from");
  const OptionValue* to = arguments.find("to");
  const bool is_list = arguments.find("queries") != nullptr;
  if ((from != nullptr) == is_list || (to != nullptr) == is_list) {
    throw Error(Failure::kUsage, "give either --from X,Y[,Z] and --to X,Y[,Z], or --queries FILE");
  }
  if (is_list) return;
  parse_point(from->text, from->place());
  parse_point(to->text, to->place());
}

void check_same_map(const fs::path& map_file, const RoadmapReader& reader,
                    const Arguments& arguments, ThreadPool& threads, Console& console) {
  const Map map =
      load_map_like(reader.summary().settings, map_file, arguments, threads, console).map;
  if (map_checksum(map) == reader.summary().map_checksum) return;
  throw Error(Failure::kInput,
              fmt::format("{} was made from another map than {}, or from one read with other "
                          "options; build it again",
                          arguments.operands()[0].string(), map_file.string()));
}

Outcome run_plan(const Arguments& arguments, Console& console) {
  const Monitor& monitor = console.monitor();
  check_question(arguments);
  arguments.settings().route.validate();
  const std::optional<fs::path> output = arguments.path("output");
  if (output) {
    check_output(*output, arguments);
    check_ending(*output, ".csv");
  }
  const std::optional<fs::path> plot = checked_plot(arguments);

  const Context context(arguments.settings().runtime, Context::StartGpu::kWhenNeeded);
  ThreadPool& threads = context.threads();
  const RoadmapReader reader(arguments.operands()[0]);
  if (const std::optional<fs::path> map_file = arguments.path("map")) {
    check_same_map(*map_file, reader, arguments, threads, console);
  } else {
    warn_of_map_flags(arguments, console);
  }
  const Roadmap roadmap =
      Roadmap::load_to_plan(context, reader, arguments.settings().build.on, monitor);
  if (output) refuse_to_replace_source(roadmap.data(), *output);
  if (plot) refuse_to_replace_source(roadmap.data(), *plot);
  if (context.settings().backend == BackendChoice::kCuda) context.backend(monitor);

  Answers answers(roadmap, arguments, console);
  if (const std::optional<fs::path> queries = arguments.path("queries"); !queries) {
    const auto point = [&](std::string_view key) {
      const OptionValue& value = *arguments.find(key);
      return parse_point(value.text, value.place(), roadmap->map, console.monitor());
    };
    if (!answers.answer_one({point("from"), point("to")})) return Outcome::kNoRoute;
  } else if (*queries == "-") {
    answers.answer_standard_input();
  } else {
    answers.answer_all(read_queries(*queries, roadmap->map, monitor).queries);
  }

  answers.commit_table();
  if (plot) {
    RoadmapData shown = roadmap.data();
    shown.map.occupied = answers.map().occupied;
    shown.map.unknown = answers.map().unknown;
    render_roadmap(shown, answers.drawn_routes(), *plot, {}, threads, monitor);
  }
  return Outcome::kDone;
}

}  // namespace

Command plan_command() {
  return {"plan",
          "Plan routes on a roadmap",
          {"ROADMAP", "A file that `prm build` wrote"},
          with_settings(
              {{"from", "X,Y[,Z]",
                "The start in metres, or as 47.39N,8.54E,450; a vehicle's is X,Y,YAW"},
               {"to", "X,Y[,Z]", "The goal"},
               {"queries", "FILE", "CSV of starts and goals, a MovingAI scenario, or - for stdin"},
               {"map", "FILE", "Refuse the roadmap unless it was made from this map"},
               {"output", "FILE", "Also write the routes' points as CSV"},
               kPlotOption},
              {kRouteGroup, kMapGroup, "on", "snap", "backend", "threads", "memory-limit"}),
          R"(
  prm plan roadmap.h5 --from -1,2 --to 40,35 --plot route.png
  prm plan roadmap.h5 --from -1,2 --to 40,35 --on roadmap --json
  prm plan roadmap.h5 --queries trips.csv -o routes.csv
  prm plan roadmap.h5 --from -1,2 --to 40,35 --clearance 0.3 --speed 1 --acceleration 0.5
  echo 1,2,40,35 | prm plan roadmap.h5 --queries - --json)",
          run_plan};
}

}  // namespace prm
