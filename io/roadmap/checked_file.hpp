#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "io/files/checksum.hpp"
#include "io/hdf5/file.hpp"
#include "io/roadmap/format.hpp"
#include "io/roadmap/signature.hpp"
#include "kernels/base/monitor.hpp"

namespace prm {

/// A roadmap file that gives out no value without checking its type, shape and checksum.
/// Failures throw kInput and do not name the file.
class CheckedFile {
 public:
  /// In an expected shape: any length that the file is large enough to hold.
  static constexpr hsize_t kAny = ~hsize_t{0};

  /// Checks the format, its version and the root's attributes.
  explicit CheckedFile(const std::filesystem::path& path);

  const roadmap_format::Header& header() const { return header_; }
  bool lists(const std::string& path) const { return header_.datasets.contains(path); }

  /// For reading in parts, after which the caller must `confirm` their checksum.
  template <class T>
  hdf5::Dataset open(const std::string& path, const hdf5::Shape& shape) const {
    hdf5::Dataset dataset = open_shaped(path, shape);
    roadmap_format::require(dataset.holds<T>(), path + " has the wrong type");
    return dataset;
  }
  void confirm(const hdf5::Dataset& dataset, std::uint64_t checksum) const;

  /// A whole dataset of T, as items that consist of T.
  template <class T, class Item = T>
  std::vector<Item> read(const std::string& path, const hdf5::Shape& shape,
                         const Monitor& monitor = {}) const {
    const hdf5::Dataset dataset = open<T>(path, shape);
    const std::size_t rows = dataset.shape().front();
    const std::size_t columns = shape.size() == 2 ? shape.back() : 1;
    std::vector<Item> items(dataset.size() * sizeof(T) / sizeof(Item));
    Checksum checksum;
    for (std::size_t row = 0; row < rows; row += kSliceRows) {
      monitor.check();
      const std::span slice(reinterpret_cast<T*>(items.data()) + row * columns,
                            std::min(kSliceRows, rows - row) * columns);
      dataset.read_rows(row, slice);
      checksum.add(slice);
    }
    confirm(dataset, checksum.value());
    return items;
  }
  std::vector<std::string> read_texts(const std::string& path, hsize_t count) const;

 private:
  static constexpr std::size_t kSliceRows = 1 << 18;

  hdf5::Dataset open_shaped(const std::string& path, const hdf5::Shape& shape) const;

  std::uint64_t bytes_;
  hdf5::File file_;
  roadmap_format::Header header_;
};

}  // namespace prm
