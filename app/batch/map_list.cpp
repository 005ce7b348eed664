#include "app/batch/map_list.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <map>
#include <optional>
#include <set>

#include "io/files/output_file.hpp"
#include "io/maps/read_map.hpp"

namespace prm {
namespace {

namespace fs = std::filesystem;

/// The same for a file under any of its names.
using FileId = std::pair<dev_t, ino_t>;

std::optional<FileId> id_of(const fs::path& file) {
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0) return std::nullopt;
  return FileId{status.st_dev, status.st_ino};
}

/// A file that brings the worker down is taken for a map, so that the report tells of it.
Survey survey_or_nothing(Worker& worker, const fs::path& file) {
  worker.revive();
  try {
    return worker.survey(file);
  } catch (const Error& error) {
    if (error.failure() == Failure::kCancelled) throw;
    return {};
  }
}

}  // namespace

void pass_over_others(std::vector<BatchItem>& items, std::span<const std::string> zone_files,
                      Worker& worker, const Monitor& monitor) {
  std::map<std::optional<FileId>, const char*> others;
  std::set<fs::path> strangers;
  for (const BatchItem& item : items) {
    monitor.progress("list", static_cast<double>(&item - items.data()) / items.size());
    const Survey survey = survey_or_nothing(worker, item.map);
    if (!survey.looks_like_map && !item.named) strangers.insert(item.map);
    if (survey.is_roadmap) others[id_of(item.map)] = "a roadmap";
    const std::optional<FileId> image = id_of(survey.ros_image);
    if (image != id_of(item.map)) others[image] = "the image of a ROS map";
  }
  for (const std::string& file : zone_files) {
    others[id_of(file)] = others[id_of(survey_or_nothing(worker, file).ros_image)] =
        "a file of zones";
  }
  others.erase(std::nullopt);
  std::erase_if(items, [&](const BatchItem& item) {
    const auto other = others.find(id_of(item.map));
    if (other == others.end()) return !item.named && strangers.contains(item.map);
    if (item.named) {
      monitor.warn(fmt::format("{} is passed over: it is {}", item.map.string(), other->second));
    }
    return true;
  });
}

void pass_over_images(std::vector<BatchItem>& items, const Monitor& monitor) {
  std::erase_if(items, [&](const BatchItem& item) {
    if (item.named || !has_image_ending(item.map)) return false;
    monitor.warn(item.map.string() + " is passed over: an image needs a ROS YAML or --resolution");
    return true;
  });
}

void refuse_clashes(std::span<const BatchItem> items, std::span<const fs::path> other_inputs) {
  std::map<std::optional<FileId>, fs::path> inputs;
  for (const BatchItem& item : items) inputs[id_of(item.map)] = item.map;
  for (const fs::path& input : other_inputs) inputs[id_of(input)] = input;
  inputs.erase(std::nullopt);

  std::map<fs::path, fs::path> map_of_output;
  for (const BatchItem& item : items) {
    if (const auto input = inputs.find(id_of(item.output)); input != inputs.end()) {
      check_output(item.output, {&input->second, 1});
    }
    if (const auto [first, is_new] = map_of_output.emplace(item.output, item.map); !is_new) {
      throw Error(Failure::kUsage,
                  fmt::format("{} and {} would both be written to {}; rename one, or build them "
                              "into different folders",
                              first->second.string(), item.map.string(), item.output.string()));
    }
  }
}

std::vector<BatchItem> take_shard(std::span<const BatchItem> items, Shard shard) {
  std::vector<BatchItem> share;
  for (std::uint64_t i = shard.index; i < items.size(); i += shard.count) share.push_back(items[i]);
  return share;
}

}  // namespace prm
