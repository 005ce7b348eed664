#include "io/maps/read_map.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/earth/georeference.hpp"
#include "io/files/about_file.hpp"
#include "io/hdf5/file.hpp"
#include "io/maps/arrays/array_cells.hpp"
#include "io/maps/flatten.hpp"
#include "io/maps/formats.hpp"
#include "io/maps/write_map.hpp"
#include "io/text/fields.hpp"

namespace prm {
namespace {

using namespace std::string_view_literals;

/// Which overrides mean something, besides --resolution and --origin.
enum class Content { kCells, kValues, kOneArray, kNamedArrays };

struct Format {
  bool (*recognises)(std::string_view head);
  LoadedMap (*read)(const MapRequest&);
  Content content;
  const char* kind = Provenance::kArray;
};

/// The first that recognises a file reads it, so the weakest test comes last.
constexpr Format kFormats[] = {
    {is_matlab, read_matlab, Content::kNamedArrays},
    {is_hdf5, read_hdf5, Content::kNamedArrays},
    {is_npy, read_npy, Content::kOneArray},
    {is_octomap, read_octomap, Content::kCells, "octomap"},
    {is_image, read_bare_image, Content::kValues, "image"},
    {is_movingai, read_movingai, Content::kCells, "movingai"},
    {is_npz, read_npz, Content::kNamedArrays},
    {is_ros_yaml, read_ros_yaml, Content::kValues, "ros"},
};

/// Endings that are maps whatever they hold. Most YAML files are something else.
constexpr std::string_view kEndings[] = {".h5",  ".hdf5", ".nc", ".mat", ".npy",
                                         ".npz", ".bt",   ".ot", ".map", ".3dmap"};
constexpr std::string_view kImageEndings[] = {".pgm", ".ppm", ".png", ".bmp", ".jpg", ".jpeg"};

/// Files that people mistake for a format of ours, by their first bytes.
constexpr std::pair<std::string_view, std::string_view> kLookalikes[] = {
    {"CDF", "it is classic netCDF; convert it with `nccopy -k nc4 IN OUT`"},
    {"PK\3\4", "it is a ZIP archive; unzip it and give one of its files"},
    {"\x1F\x8B", "it is compressed with gzip; gunzip it first"},
    {"II*\0"sv, "it is a TIFF image; save it as PNG or PGM"},
    {"MM\0*"sv, "it is a TIFF image; save it as PNG or PGM"},
    {"GIF8", "it is a GIF image; save it as PNG or PGM"},
    {"<!DOCTYPE html", "it is a web page; download the raw file"},
    {"# Created by Octave", "it is in Octave's text format; save it with `save -v7`"},
    {"Octave-1-", "it is in Octave's binary format; save it with `save -v7`"},
};

const Format* format_of(std::string_view head) {
  const auto* found =
      std::ranges::find_if(kFormats, [&](const Format& format) { return format.recognises(head); });
  return found == std::end(kFormats) ? nullptr : found;
}

const char* kind_of(const Format& format, const std::filesystem::path& path) {
  // A map that prm wrote has its axes and values settled, whatever those of its source were.
  const bool is_ours =
      format.read == read_hdf5 && hdf5::File::open(path).has_attribute(kMadeFromAttribute);
  return is_ours ? "prm" : format.kind;
}

bool has_map_ending(const std::filesystem::path& path) {
  return std::ranges::count(kEndings, lower_case(path.extension().string())) > 0 ||
         has_image_ending(path);
}

[[noreturn]] void reject_unknown(const InputFile& file, std::string_view head) {
  check_not_survey(file, head);
  check_not_lookalike(head);
  throw Error(Failure::kInput,
              fmt::format("it is {}not a map; give HDF5, MATLAB, NumPy, OctoMap, MovingAI, a ROS "
                          "YAML with an 'image', or a PNG, PGM, BMP or JPEG image "
                          "(`prm-survey` makes a map from a list of points)",
                          has_map_ending(file.path()) ? "truncated, damaged or " : ""));
}

void warn_of_unused(const MapRequest& request, Content content, std::string_view format) {
  const auto unused = [&](bool given, Content needs, std::string_view option) {
    if (!given || content >= needs) return;
    request.monitor.warn(fmt::format("{} has no effect on this format ({})", option, format));
  };
  unused(!request.overrides.dataset.empty(), Content::kNamedArrays, "--dataset");
  unused(!request.overrides.axes.empty(), Content::kOneArray, "--axes");
  unused(request.overrides.threshold.has_value(), Content::kValues, "--threshold");
  unused(request.overrides.free_value.has_value(), Content::kValues, "--free-value");
}

}  // namespace

void check_not_lookalike(std::string_view head) {
  if (head.empty()) throw Error(Failure::kInput, "the file is empty; copy or save it again");
  for (const auto& [start, advice] : kLookalikes) {
    if (head.starts_with(start)) throw Error(Failure::kInput, std::string(advice));
  }
}

LoadedMap read_map(const std::filesystem::path& path, const MapOverrides& overrides,
                   ThreadPool& pool, const Monitor& monitor, std::uint64_t memory_limit) {
  overrides.validate();
  return about_file(path, [&] {
    const InputFile file(path);
    const std::string head = file.bytes(0, kHeadBytes);
    const Format* format = format_of(head);
    if (format == nullptr) reject_unknown(file, head);

    const MapRequest request{{overrides, pool, monitor, memory_limit}, file};
    LoadedMap loaded = format->read(request);
    warn_of_unused(request, format->content, loaded.format);
    place_on_earth(loaded.map, overrides.georeference);
    if (overrides.flatten) flatten(loaded.map, *overrides.flatten, monitor);
    loaded.provenance = {kind_of(*format, path), overrides.as_flags()};
    loaded.provenance.add_source(path);
    loaded.map.freeze();
    return loaded;
  });
}

std::string map_kind_of(const std::filesystem::path& path) {
  return about_file(path, [&] {
    const Format* format = format_of(InputFile(path).bytes(0, kHeadBytes));
    return format != nullptr ? kind_of(*format, path) : "";
  });
}

bool has_image_ending(const std::filesystem::path& path) {
  return std::ranges::count(kImageEndings, lower_case(path.extension().string())) > 0;
}

bool looks_like_map(const std::filesystem::path& path) {
  return has_map_ending(path) || has_map_format(path);
}

bool has_map_format(const std::filesystem::path& path) {
  try {
    const Format* format = format_of(InputFile(path).bytes(0, kHeadBytes));
    // Scripts and notes quote the lines of a ROS map's YAML, so those alone are not enough.
    const std::string ending = lower_case(path.extension().string());
    return format != nullptr &&
           (format->read != read_ros_yaml || ending == ".yaml" || ending == ".yml");
  } catch (const Error&) {
    return false;
  }
}

Map map_from_array(const void* values, ElementType type, Extent extent, const Geometry& geometry,
                   ThreadPool& pool) {
  ArrayCells cells(extent.cells(), {});
  cells.add_all({static_cast<const std::byte*>(values), {type}}, extent.cells(), pool);
  Map map = cells.arrange(extent, {}, pool, {});
  map.geometry = geometry;
  map.freeze();
  return map;
}

}  // namespace prm
