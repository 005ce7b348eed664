#include "io/files/endings.hpp"

#include <fmt/core.h>

#include "io/text/fields.hpp"
#include "kernels/base/error.hpp"

namespace prm {
namespace {

struct Promise {
  std::string_view endings;  ///< Each between spaces.
  std::string_view advice;
};

constexpr Promise kPromises[] = {
    {" .h5 .hdf5 .hdf ", "`prm build` and `prm convert` write"},
    {" .png .html ", "--plot and `prm render` write"},
    {" .csv ", "`prm export` writes"},
    {" .mat .geojson .graphml .ply .plan .waypoints .kml ", "`prm export` writes"},
    {" .npy ", "`prm matrix` writes"},
    {" .json .jsonl ", "--json prints what belongs in"},
    // The formats of maps and surveys that prm reads, and others that people may expect of it.
    {" .yaml .yml .pgm .ppm .pbm .pnm .bmp .jpg .jpeg .tif .tiff .gif .svg .pdf .npz .nc .bt .ot"
     " .map .3dmap .las .laz .pcd .xyz .asc .obj .stl .gltf .glb .gpx .xml .toml .xls .xlsx .zip"
     " .gz ",
     "no command writes"},
};

}  // namespace

void check_ending(const std::filesystem::path& output, std::string_view written) {
  const std::string ending = lower_case(output.extension().string());
  for (const Promise& promise : kPromises) {
    const auto lists = [&](std::string_view one) {
      return promise.endings.find(fmt::format(" {} ", one)) != std::string_view::npos;
    };
    if (!lists(ending) || lists(written)) continue;
    throw Error(Failure::kUsage, fmt::format("{}: this would be a {} file, so name it that; {} {}",
                                             output.string(), written, promise.advice, ending));
  }
}

}  // namespace prm
