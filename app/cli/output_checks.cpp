#include "app/cli/output_checks.hpp"

#include <fmt/core.h>

#include "io/files/output_file.hpp"
#include "io/maps/read_map.hpp"
#include "io/render/render.hpp"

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

}  // namespace prm
