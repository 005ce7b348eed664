#include "io/maps/arrays/hdf5_array.hpp"
#include "io/maps/matlab/variables.hpp"

namespace prm {
namespace {

/// Empty in a file that another program wrote.
std::string class_of(const hdf5::Object& object) {
  return object.has_attribute("MATLAB_class") ? object.text("MATLAB_class") : "";
}

std::string name_of(std::string path) {
  std::ranges::replace(path, '/', '.');
  return path;
}

Variable dense_variable(const hdf5::File& file, const std::string& path,
                        const MapRequest& request) {
  Variable variable = hdf5_variable(file, path, request);
  variable.name = name_of(path);
  // HDF5 lists the axes in the opposite order.
  std::ranges::reverse(variable.shape);
  variable.column_major = true;
  if (variable.meant_as_map) return variable;

  const hdf5::Dataset dataset = file.dataset(path);
  const std::string kind = class_of(dataset);
  if (dataset.has_attribute("MATLAB_object_decode")) return object_variable(variable.name, kind);
  if (kind == "char") return unreadable_variable(variable.name, "text");
  if (kind == "cell") return unreadable_variable(variable.name, "a cell array");
  // An empty array's dataset holds its size instead.
  if (dataset.has_attribute("MATLAB_empty")) variable.shape = {0, 0};
  return variable;
}

Variable sparse_variable(const hdf5::File& file, const std::string& path,
                         const MapRequest& request) {
  // A matrix of zeros has no rows or values.
  const auto part = [&](const char* name) {
    const std::string full = path + '/' + name;
    return file.contains(full) ? hdf5_variable(file, full, request) : Variable{.shape = {0}};
  };
  const std::array parts{part("ir"), part("jc"), part("data")};
  if (!parts[2].problem.empty()) return unreadable_variable(name_of(path), "complex");
  const auto rows = file.group(path).number<std::uint64_t>("MATLAB_sparse");
  const std::uint64_t columns = std::max<std::uint64_t>(parts[1].size(), 1) - 1;
  const auto open = [=, &request] {
    const auto read = [&](const Variable& list) {
      if (list.size() > request.file.size() * kBestDeflateRatio / 8) {
        reject_damaged("a sparse matrix declares more values than the file can hold");
      }
      return list.read_all();
    };
    request.reserve(kBytesPerSparseValue * parts[2].size());
    return make_sparse_array(rows, columns, read(parts[0]), read(parts[1]), read(parts[2]),
                             request.monitor);
  };
  return {.name = name_of(path), .shape = {rows, columns}, .column_major = true, .opener = open};
}

}  // namespace

std::vector<Variable> mat73_variables(const hdf5::File& file, const MapRequest& request) {
  std::vector<Variable> variables;
  walk_hdf5(file, request.monitor, [&](const std::string& path, hdf5::Member member) {
    // "#refs#" and "#subsystem#" hold the contents of cell arrays and objects.
    if (path.starts_with('#')) return false;
    if (member == hdf5::Member::kDataset || member == hdf5::Member::kExternalLink) {
      variables.push_back(dense_variable(file, path, request));
    }
    if (member != hdf5::Member::kGroup) return false;

    const hdf5::Group group = file.group(path);
    const std::string kind = class_of(group);
    if (group.has_attribute("MATLAB_sparse")) {
      variables.push_back(sparse_variable(file, path, request));
    } else if (kind.empty() || kind == "struct") {
      return true;
    } else {
      variables.push_back(object_variable(name_of(path), kind));
    }
    return false;
  });
  return variables;
}

}  // namespace prm
