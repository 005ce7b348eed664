#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/hdf5/file.hpp"
#include "io/maps/arrays/array.hpp"

namespace prm {

/// What a MATLAB file holds. A field of a scalar struct is listed as "s.field".
struct Workspace {
  std::string format;
  std::vector<Variable> variables;
  std::unique_ptr<hdf5::File> hdf5;  ///< Keeps a v7.3 file open for the variables.
};

/// Lists a file for which is_matlab holds, reading no array.
Workspace open_workspace(const MapRequest& request);
LoadedMap read_matlab_map(const Workspace& workspace, const MapRequest& request);

// The three file formats. Level 5 is what `save -v6` and `save -v7` write.
bool is_mat4(std::string_view head);
std::vector<Variable> mat4_variables(const MapRequest& request);
std::vector<Variable> mat5_variables(const MapRequest& request, bool big_endian);
std::vector<Variable> mat73_variables(const hdf5::File& file, const MapRequest& request);

/// A variable that is `what`, such as "a cell array", and so cannot be read.
Variable unreadable_variable(const std::string& name, std::string_view what);
Variable object_variable(const std::string& name, std::string_view class_name);

/// Its row and itself as read, and both again as kept.
inline constexpr double kBytesPerSparseValue = 32;

/// A sparse matrix as MATLAB stores it. Throws kInput if the three lists disagree.
std::unique_ptr<Array> make_sparse_array(std::uint64_t rows, std::uint64_t columns,
                                         std::span<const double> row_of_value,
                                         std::span<const double> column_starts,
                                         std::span<const double> values, const Monitor& monitor);

}  // namespace prm
