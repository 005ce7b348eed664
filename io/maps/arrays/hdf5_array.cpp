#include "io/maps/arrays/hdf5_array.hpp"

#include <fmt/core.h>

#include <set>

#include "io/maps/arrays/hdf5_blocks.hpp"
#include "io/text/fields.hpp"

namespace prm {
namespace {

using Block = Hdf5Blocks::Block;

class Hdf5Array : public Array {
 public:
  Hdf5Array(hdf5::Dataset dataset, const MapRequest& request)
      : blocks_(std::move(dataset), request) {}

  void read_cells(ArrayCells& cells) const override {
    blocks_.visit_all([&](const Block& block) {
      const std::int64_t stored = block.count[0] * block.stored[1] * block.stored[2];
      const Classes classes = classify(block.values, stored, cells.rule());
      for_each_row(block, [&](std::int64_t first, Run row) {
        cells.add_run(classes, first, row.count, row.first);
      });
      // What pads a chunk past the dataset's edge is a fill value, not one of the map's.
      const bool padded = block.count[1] != block.stored[1] || block.count[2] != block.stored[2];
      if (!padded || block.values[stored - 1] == 0) {
        cells.add_survey(classes.survey);
      } else {
        for_each_row(block, [&](std::int64_t first, Run row) {
          cells.add_survey(classify(block.values.from(first), row.count, cells.rule()).survey);
        });
      }
    });
  }

  std::vector<double> read_runs(std::span<const Run> runs) const override {
    std::set<std::int64_t> needed;
    std::vector<std::int64_t> offsets{0};
    for (const Run& run : runs) {
      offsets.push_back(offsets.back() + run.count);
      for (std::int64_t position = run.first; position < run.first + run.count;) {
        const auto [number, last] = blocks_.locate(position);
        needed.insert(number);
        position = last + 1;
      }
    }
    std::vector<double> result(offsets.back());
    const auto end_of = [](Run run) { return run.first + run.count; };
    blocks_.visit(std::vector(needed.begin(), needed.end()), [&](const Block& block) {
      for_each_row(block, [&](std::int64_t first, Run row) {
        for (auto run = std::ranges::upper_bound(runs, row.first, {}, end_of);
             run != runs.end() && run->first < end_of(row); ++run) {
          const std::int64_t end = std::min(end_of(*run), end_of(row));
          for (std::int64_t at = std::max(run->first, row.first); at < end; ++at) {
            result[offsets[run - runs.begin()] + at - run->first] =
                block.values[first + at - row.first];
          }
        }
      });
    });
    return result;
  }

 private:
  /// Gives each row's start among the block's values, and its place in the dataset.
  template <class Visitor>
  void for_each_row(const Block& block, const Visitor& visit) const {
    const Hdf5Blocks::Index& shape = blocks_.shape();
    for (std::int64_t layer = 0; layer < block.count[0]; ++layer) {
      for (std::int64_t row = 0; row < block.count[1]; ++row) {
        const std::int64_t line = (block.start[0] + layer) * shape[1] + block.start[1] + row;
        visit((layer * block.stored[1] + row) * block.stored[2],
              Run{line * shape[2] + block.start[2], block.count[2]});
      }
    }
  }

  Hdf5Blocks blocks_;
};

haddr_t address_of(const hdf5::Group& group) {
#if H5_VERSION_GE(1, 12, 0)
  H5O_info1_t info{};
#else
  H5O_info_t info{};
#endif
  group.check(H5Oget_info2(group.id(), &info, H5O_INFO_BASIC), "inspect");
  return info.addr;
}

}  // namespace

Variable hdf5_variable(const hdf5::File& file, const std::string& path, const MapRequest& request) {
  Variable variable{.name = path};
  try {
    const hdf5::Dataset dataset = file.dataset(path);
    variable.shape.assign(dataset.shape().begin(), dataset.shape().end());
    variable.single_precision = dataset.holds<float>();
    if (dataset.kind() != hdf5::ValueKind::kInteger && dataset.kind() != hdf5::ValueKind::kFloat) {
      variable.problem = fmt::format("{} does not hold real numbers; save it as integers or floats",
                                     excerpt(path));
    }
  } catch (const Error& error) {
    variable.problem = error.what();
    variable.meant_as_map = true;
  }
  variable.opener = [&file, &request, path] {
    return std::make_unique<Hdf5Array>(file.dataset(path), request);
  };
  return variable;
}

void walk_hdf5(const hdf5::File& file, const Monitor& monitor,
               const std::function<bool(const std::string& path, hdf5::Member member)>& visit) {
  std::set<haddr_t> seen;
  const std::function<void(const hdf5::Group&, int)> walk = [&](const hdf5::Group& group,
                                                                int depth) {
    if (!seen.insert(address_of(group)).second) return;
    check_nesting(depth);
    const std::string prefix = depth == 0 ? "" : group.path().substr(1) + '/';
    for (const std::string& name : group.member_names()) {
      monitor.check();
      const hdf5::Member member = group.member(name);
      if (visit(prefix + name, member) && member == hdf5::Member::kGroup) {
        walk(group.group(name), depth + 1);
      }
    }
  };
  walk(file, 0);
}

}  // namespace prm
