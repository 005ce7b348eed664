#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/cli/boxes.hpp"
#include "app/cli/input_lines.hpp"
#include "app/cli/job.hpp"
#include "app/cli/output_checks.hpp"
#include "app/cli/results.hpp"
#include "app/cli/table.hpp"
#include "io/render/render.hpp"
#include "io/roadmap/map_checksum.hpp"
#include "io/roadmap/roadmap_reader.hpp"
#include "io/roadmap/source_guard.hpp"
#include "io/text/fields.hpp"
#include "io/text/points.hpp"
#include "io/text/queries.hpp"
#include "kernels/base/limits.hpp"
#include "kernels/base/sizes.hpp"

namespace prm {
namespace {

/// Answers are printed after each block, so that a long list takes little memory.
constexpr std::size_t kQueriesPerBlock = 1 << 15;
constexpr std::int64_t kAnswersPerPrint = 1024;

/// Plans and prints, and keeps the routes if a file is to hold them.
class Answers {
 public:
  Answers(const Roadmap& roadmap, const Arguments& arguments, Console& console)
      : stored_(roadmap),
        roadmap_(roadmap),
        snap_m_(arguments.settings().build.snap_m),
        arguments_(arguments),
        console_(console),
        keeps_(arguments.path("output") || arguments.path("plot")) {}

  const std::vector<Route>& routes() const { return routes_; }
  const Map& map() const { return roadmap_->map; }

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
    for (std::size_t first = 0; first < queries.size(); first += kQueriesPerBlock) {
      const auto block = queries.subspan(first, std::min(kQueriesPerBlock, queries.size() - first));
      const auto total = static_cast<double>(queries.size());
      const Monitor of_block =
          console_.monitor().part(first / total, (first + block.size()) / total);
      const Routes routes =
          roadmap_.plan_all(block, snap_m_, of_block, queries.size() - first - block.size());
      solved +=
          std::ranges::count_if(routes.lengths_m(), [](double m) { return std::isfinite(m); });
      print(routes);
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
  Route plan(const Query& query) const {
    Route route = roadmap_.plan(query, snap_m_, console_.monitor());
    roadmap_.shape({&route, 1}, arguments_.settings().route, console_.monitor());
    return route;
  }

  std::string record(const Route& route) {
    if (keeps_) routes_.push_back(route);
    return as_asked(Answer{route, map().georeference}, arguments_);
  }

  /// Wording an answer takes longer than finding it, so all threads do that too.
  void print(const Routes& routes) {
    for (std::int64_t first = 0; first < routes.size(); first += kAnswersPerPrint) {
      ThreadPool& threads = roadmap_.context().threads();
      std::vector<Route> part(std::min(kAnswersPerPrint, routes.size() - first));
      threads.for_each(std::ssize(part),
                       [&](std::int64_t i, int /*worker*/) { part[i] = routes[first + i]; });
      roadmap_.shape(part, arguments_.settings().route, console_.monitor());
      std::vector<std::string> lines(part.size());
      threads.for_each(std::ssize(part), [&](std::int64_t i, int /*worker*/) {
        lines[i] = as_asked(Answer{part[i], map().georeference}, arguments_);
      });
      console_.monitor().check();
      console_.print(fmt::format("{}", fmt::join(lines, "")));
      if (keeps_) std::ranges::move(part, std::back_inserter(routes_));
    }
  }

  std::string adopt(const Roadmap& roadmap) {
    roadmap_ = roadmap;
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
      change = parse_change(trim(line));
      if (!change) query = parse_query(line, roadmap_->map, console_.monitor());
    } catch (const Error& error) {
      return refuse(RouteStatus::kInvalid, error.what());
    }
    // A change that fails ends the run, since later routes would cross what it was to block.
    if (change)
      return adopt(roadmap_.update(*change, console_.monitor(), Roadmap::KeepNodes::kNo).roadmap);
    try {
      return record(plan(query));
    } catch (const MemoryShortage& error) {
      return refuse(RouteStatus::kOutOfMemory, error.what());
    }
  }

  std::string refuse(RouteStatus status, const std::string& problem) {
    if (keeps_) routes_.push_back({status});
    const std::string text = fmt::format("{}: {}\n", name_of(status), printable(problem));
    return as_asked(Summary{text, no_route(name_of(status), problem)}, arguments_);
  }

  const Roadmap& stored_;
  Roadmap roadmap_;  ///< With the changes that standard input has made.
  double snap_m_;
  const Arguments& arguments_;
  Console& console_;
  bool keeps_;
  std::vector<Route> routes_;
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
  const Map map = load_map(map_file, arguments, threads, console).map;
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
    check_ending(*output, ".csv", monitor);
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
  const Roadmap roadmap = Roadmap::load(context, reader, Roadmap::KeepMatrices::kNo, monitor);
  if (output) refuse_to_replace_source(roadmap.data(), *output, monitor);
  if (plot) refuse_to_replace_source(roadmap.data(), *plot, monitor);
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

  if (output)
    write_routes_csv(answers.routes(), arguments.settings().route, roadmap->map.georeference,
                     *output, monitor);
  if (plot) {
    RoadmapData shown = roadmap.data();
    shown.map.occupied = answers.map().occupied;
    shown.map.unknown = answers.map().unknown;
    render_roadmap(shown, answers.routes(), *plot, {}, threads, monitor);
  }
  return Outcome::kDone;
}

}  // namespace

Command plan_command() {
  return {"plan",
          "Plan routes on a roadmap",
          {"ROADMAP", "A file that `prm build` wrote"},
          with_settings(
              {{"from", "X,Y[,Z]", "The start, in metres; or in degrees, as 47.39N,8.54E,450"},
               {"to", "X,Y[,Z]", "The goal"},
               {"queries", "FILE", "CSV of starts and goals, a MovingAI scenario, or - for stdin"},
               {"map", "FILE", "Refuse the roadmap unless it was made from this map"},
               {"output", "FILE", "Also write the routes' points as CSV"},
               kPlotOption},
              {kRouteGroup, kMapGroup, "snap", "backend", "threads", "memory-limit"}),
          R"(
  prm plan roadmap.h5 --from -1,2 --to 40,35 --plot route.png
  prm plan roadmap.h5 --queries trips.csv -o routes.csv
  prm plan roadmap.h5 --from -1,2 --to 40,35 --clearance 0.3 --speed 1 --acceleration 0.5
  echo 1,2,40,35 | prm plan roadmap.h5 --queries - --json)",
          run_plan};
}

}  // namespace prm
