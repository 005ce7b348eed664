#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "app/batch/map_list.hpp"
#include "io/files/about_file.hpp"
#include "io/maps/read_map.hpp"
#include "io/text/fields.hpp"
#include "io/text/text_file.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

namespace fs = std::filesystem;

/// A pipe without an ending is what the shell makes of `<(find ...)`.
bool is_list(const fs::path& file) {
  const std::string ending = lower_case(file.extension().string());
  std::error_code ignored;
  return fs::is_fifo(file, ignored)
             ? ending.empty()
             : (ending == ".txt" || ending == ".lst" || ending == ".list") && !looks_like_map(file);
}

/// Windows' "Copy as path" and spreadsheets put quotation marks around a name.
std::string_view unquoted(std::string_view name) {
  const bool quoted = name.size() > 2 && name.starts_with('"') && name.ends_with('"');
  return quoted ? name.substr(1, name.size() - 2) : name;
}

/// A list is as often written beside its maps as made by `find` in the working folder.
fs::path resolve(const fs::path& name, const fs::path& list, std::int64_t line) {
  fs::path beside = list.parent_path() / name;
  std::error_code ignored;
  if (!fs::exists(name, ignored)) return beside;
  if (fs::exists(beside, ignored) && beside != name && !fs::equivalent(name, beside, ignored)) {
    reject_line(line, fmt::format("both {} and {} exist; give the whole path", name.string(),
                                  beside.string()));
  }
  return name;
}

std::vector<fs::path> read_list(const fs::path& list) {
  const std::string text = read_text(list);
  return about_file(list, [&] {
    std::vector<fs::path> entries;
    Lines lines(text);
    while (const std::optional<std::string_view> line = lines.next_filled()) {
      if (line->starts_with('#')) continue;
      entries.push_back(resolve(unquoted(*line), list, lines.number()));
    }
    return entries;
  });
}

class Search {
 public:
  Search(const fs::path& out_dir, const Monitor& monitor) : out_dir_(out_dir), monitor_(monitor) {}

  void add(const fs::path& source) {
    if (std::error_code ignored; fs::is_directory(source, ignored)) {
      add_folder(source, {});
    } else {
      add_map(source, source.filename(), true);
    }
  }

  std::vector<BatchItem> sorted() && {
    const auto key = [](const BatchItem& item) {
      return std::tie(item.map.native(), item.output.native());
    };
    std::ranges::sort(items_, {}, key);
    const auto repeats = std::ranges::unique(items_, {}, key);
    items_.erase(repeats.begin(), repeats.end());
    return std::move(items_);
  }

 private:
  void add_map(const fs::path& map, fs::path below, bool named) {
    items_.push_back({map, out_dir_ / below.replace_extension(".h5"), named});
  }

  void add_folder(const fs::path& folder, const fs::path& below) {
    std::error_code error;
    const auto is_folder = [&](const fs::path& other) {
      return fs::equivalent(folder, other, error);
    };
    // A link may lead back up; and what an earlier run wrote below the maps is no map.
    if (std::ranges::any_of(parents_, is_folder) || (!below.empty() && is_folder(out_dir_))) return;
    if (std::ssize(parents_) > limits::kNesting) {
      throw Error(Failure::kLimit, fmt::format("{} is past the limit of {} folders deep",
                                               folder.string(), limits::kNesting));
    }
    parents_.push_back(folder);
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      monitor_.check();
      add_entry(*entry, below / entry->path().filename());
    }
    if (error) {
      throw Error(Failure::kInput,
                  fmt::format("cannot list the folder {}: {}", folder.string(), error.message()));
    }
    parents_.pop_back();
  }

  void add_entry(const fs::directory_entry& entry, const fs::path& below) {
    // Hidden files are unfinished outputs, or what macOS and editors leave.
    if (below.filename().native().starts_with('.')) return;
    if (std::error_code ignored; entry.is_directory(ignored)) {
      add_folder(entry.path(), below);
    } else {
      add_map(entry.path(), below, false);
    }
  }

  const fs::path& out_dir_;
  const Monitor& monitor_;
  std::vector<fs::path> parents_;
  std::vector<BatchItem> items_;
};

}  // namespace

std::vector<BatchItem> find_maps(std::span<const fs::path> sources, const fs::path& out_dir,
                                 const Monitor& monitor) {
  Search search(out_dir, monitor);
  for (const fs::path& source : sources) {
    if (std::error_code ignored; !fs::is_directory(source, ignored) && is_list(source)) {
      for (const fs::path& entry : read_list(source)) search.add(entry);
    } else {
      search.add(source);
    }
  }
  return std::move(search).sorted();
}

}  // namespace prm
