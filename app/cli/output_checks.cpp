#include "app/cli/output_checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/files/output_file.hpp"
#include "io/maps/read_map.hpp"
#include "io/render/render.hpp"
#include "io/text/fields.hpp"

namespace prm {

void check_output(const fs::path& output, const Arguments& arguments) {
  std::vector<fs::path> inputs = arguments.inputs();
  if (arguments.path("queries") == "-") inputs.emplace_back("/dev/stdin");
  for (const fs::path& input : arguments.inputs()) {
    // Looking into a pipe would take its bytes away.
    if (std::error_code ignored;
        !fs::exists(output, ignored) || !fs::is_regular_file(input, ignored)) {
      continue;
    }
    if (std::optional<fs::path> image = ros_image_of(input)) inputs.push_back(*std::move(image));
  }
  check_output(output, inputs);
}

std::optional<fs::path> checked_plot(const Arguments& arguments) {
  std::optional<fs::path> plot = arguments.path("plot");
  if (!plot) return std::nullopt;
  check_picture(*plot, {});
  check_output(*plot, arguments);
  const std::optional<fs::path> output = arguments.path("output");
  if (output &&
      fs::weakly_canonical(fs::absolute(*output)) == fs::weakly_canonical(fs::absolute(*plot))) {
    throw Error(Failure::kUsage,
                fmt::format("--plot and --output are both {}; give each a file of its own",
                            plot->string()));
  }
  return plot;
}

void check_ending(const fs::path& output, std::string_view written, const Monitor& monitor) {
  constexpr std::pair<std::string_view, std::string_view> kMakers[] = {
      {".h5", "`prm build`"},       {".png", "--plot or `prm render`"},
      {".mat", "`prm export`"},     {".geojson", "`prm export`"},
      {".graphml", "`prm export`"}, {".csv", "`prm export`"},
      {".ply", "`prm export`"},     {".yaml", "no command"},
      {".npy", "`prm matrix`"}};
  // Scripts may write under these, so they cannot join the refused ones.
  constexpr std::string_view kMisleading[] = {".html", ".plan", ".waypoints", ".kml"};
  const std::string ending = lower_case(output.extension().string());
  for (const auto& [other, maker] : kMakers) {
    if (ending != other || ending == written) continue;
    throw Error(Failure::kUsage,
                fmt::format("{}: this command writes a {} file, so name it that; {} writes {}",
                            output.string(), written, maker, ending));
  }
  if (written == ".csv" && !ending.empty() && ending != written) {
    monitor.warn(output.string() +
                 " will hold CSV, whatever its ending; for JSON, give --json and redirect the "
                 "standard output");
  } else if (std::ranges::count(kMisleading, ending) > 0) {
    monitor.warn(
        fmt::format("{} will hold HDF5, whatever its ending; `prm render` and `prm export` write "
                    "pages and missions",
                    output.string()));
  }
}

}  // namespace prm
