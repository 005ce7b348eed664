#include "io/roadmap/checked_file.hpp"

#include <fmt/core.h>

#include "io/maps/input_file.hpp"

namespace prm {
namespace {

namespace format = roadmap_format;

format::Attributes read_attributes(const hdf5::File& file) {
  format::Attributes attributes;
  for (const std::string& name : file.attribute_names()) {
    if (name == format::kChecksum) continue;
    const hdf5::ValueKind kind = file.attribute_kind(name);
    if (kind == hdf5::ValueKind::kInteger) {
      attributes[name] = file.number<std::int64_t>(name);
    } else if (kind == hdf5::ValueKind::kFloat) {
      attributes[name] = file.number<double>(name);
    } else {
      attributes[name] = file.text(name);
    }
  }
  return attributes;
}

bool has_checksum(const hdf5::Object& object, std::uint64_t checksum) {
  return object.has_attribute(format::kChecksum) &&
         object.text(format::kChecksum) == format::to_hex(checksum);
}

hdf5::File open_roadmap(const std::filesystem::path& path) {
  hdf5::prepare_library();
  if (H5Fis_hdf5(path.c_str()) != 0) {
    hdf5::File file = hdf5::File::open(path);
    if (claims_to_be_roadmap(file)) return file;
  }
  throw Error(Failure::kInput, "this is not a roadmap; make one from a map with `prm build`");
}

}  // namespace

CheckedFile::CheckedFile(const std::filesystem::path& path)
    : bytes_(InputFile(path).size()), file_(open_roadmap(path)) {
  const auto version = file_.number<std::int64_t>("format_version");
  if (version > format::kVersion) {
    throw Error(Failure::kInput,
                fmt::format("the roadmap has format version {}, which is newer than this prm's {}; "
                            "update prm or build the roadmap again",
                            version, format::kVersion));
  }
  format::require(version >= 1, "its format version is below 1");

  format::Attributes attributes = read_attributes(file_);
  format::require(has_checksum(file_, format::checksum_of(attributes)),
                  "its attributes do not match their checksum");
  header_ = format::from_attributes(std::move(attributes));
}

hdf5::Dataset CheckedFile::open_shaped(const std::string& path, const hdf5::Shape& shape) const {
  format::require(lists(path) && file_.contains(path), path + " is missing");
  hdf5::Dataset dataset = file_.dataset(path);
  const auto fits = [](hsize_t found, hsize_t wanted) { return found == wanted || wanted == kAny; };
  format::require(std::ranges::equal(dataset.shape(), shape, fits), path + " has the wrong shape");

  const bool filtered = H5Pget_nfilters(dataset.creation_properties().id()) > 0;
  const std::uint64_t stored = std::min<std::uint64_t>(H5Dget_storage_size(dataset.id()), bytes_);
  const std::uint64_t value_bytes = std::max<std::size_t>(H5Tget_size(dataset.type().id()), 1);
  // prm never compresses a roadmap, but `h5repack` may have.
  format::require(dataset.size() <= stored * (filtered ? kBestDeflateRatio : 1) / value_bytes,
                  path + " declares more values than the file can hold");
  format::require(has_checksum(dataset, header_.datasets.at(path)),
                  path + " is not the dataset that was written");
  return dataset;
}

void CheckedFile::confirm(const hdf5::Dataset& dataset, std::uint64_t checksum) const {
  format::require(checksum == header_.datasets.at(dataset.path()),
                  dataset.path() + " does not match its checksum");
}

std::vector<std::string> CheckedFile::read_texts(const std::string& path, hsize_t count) const {
  const hdf5::Dataset dataset = open_shaped(path, {count});
  std::vector<std::string> texts = dataset.read_texts();
  confirm(dataset, format::checksum_of(texts));
  return texts;
}

}  // namespace prm
