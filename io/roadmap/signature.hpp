#pragma once

#include "io/hdf5/file.hpp"
#include "io/roadmap/format.hpp"

namespace prm {

inline bool claims_to_be_roadmap(const hdf5::File& file) {
  return file.has_attribute("format") && file.attribute_kind("format") == hdf5::ValueKind::kText &&
         file.text("format") == roadmap_format::kName;
}

}  // namespace prm
