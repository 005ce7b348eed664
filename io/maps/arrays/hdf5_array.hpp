#pragma once

#include "io/hdf5/file.hpp"
#include "io/maps/arrays/array.hpp"

namespace prm {

/// The member of `file` at `path` as a row-major variable of that name. What is no numeric dataset
/// of this file gets a problem. The file and the request must outlive the result.
Variable hdf5_variable(const hdf5::File& file, const std::string& path, const MapRequest& request);

/// Calls `visit` with the path of each member, without the leading slash, and looks inside the
/// groups for which it returns true, once each. Throws kLimit where they nest too deeply.
void walk_hdf5(const hdf5::File& file, const Monitor& monitor,
               const std::function<bool(const std::string& path, hdf5::Member member)>& visit);

}  // namespace prm
