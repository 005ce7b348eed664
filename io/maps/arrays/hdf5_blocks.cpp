#include "io/maps/arrays/hdf5_blocks.hpp"

#include <libdeflate.h>

#include <memory>
#include <mutex>
#include <new>
#include <utility>

#include "kernels/base/sizes.hpp"

namespace prm {
namespace {

constexpr std::string_view kInspect = "inspect";
constexpr std::int64_t kSlabValues = 1 << 18;
/// A thread fetches up to this much, counted after decoding, each time that it has the library.
constexpr std::int64_t kBatchBytes = 1 << 20;
constexpr std::int64_t kBatchBlocks = 64;
/// Larger chunks are decoded one at a time, so that memory does not grow with the threads.
constexpr std::int64_t kParallelBytes = 8 << 20;

std::int64_t volume(const Hdf5Blocks::Index& shape) {
  return shape[0] * shape[1] * shape[2];
}

/// The shuffle filter stores the first byte of every value, then the second, and so on.
void unshuffle(std::span<const std::byte> planes, std::size_t width, std::byte* values) {
  const std::size_t count = planes.size() / width;
  for (std::size_t byte = 0; byte < width; ++byte) {
    for (std::size_t index = 0; index < count; ++index) {
      values[index * width + byte] = planes[byte * count + index];
    }
  }
}

}  // namespace

/// One thread's buffers.
class Hdf5Blocks::Worker {
 public:
  Worker(const Hdf5Blocks& source, std::mutex& library) : source_(source), library_(library) {
    if (!inflater_) throw std::bad_alloc();
  }

  void visit(std::span<Block> blocks, const Visitor& visitor) {
    raw_.resize(blocks.size());
    if (source_.inflate_here_) {
      const std::lock_guard lock(library_);
      for (std::size_t index = 0; index < blocks.size(); ++index) fetch(blocks[index], raw_[index]);
    }
    for (std::size_t index = 0; index < blocks.size(); ++index) {
      Block& block = blocks[index];
      if (raw_[index].empty()) {
        read_through_library(block);
      } else if (!inflate(raw_[index])) {
        source_.reject_chunk_size();
      }
      block.values = {values_.data(), source_.encoding_};
      visitor(block);
    }
  }

 private:
  /// Leaves `raw` empty for a chunk that is unwritten or skips a filter, which HDF5 is to read.
  void fetch(const Block& block, std::vector<std::byte>& raw) const {
    const hid_t dataset = source_.dataset_.id();
    const hdf5::Shape start = source_.expand(block.start, 0);
    hsize_t size = 0;
    if (H5Dget_chunk_storage_size(dataset, start.data(), &size) < 0 ||
        size > source_.request_.file.size()) {
      size = 0;
    }
    raw.resize(size);
    std::uint32_t skipped_filters = 0;
    if (size == 0) return;
    source_.dataset_.check(
        H5Dread_chunk(dataset, H5P_DEFAULT, start.data(), &skipped_filters, raw.data()), "read");
    if (skipped_filters == 0) return;
    const bool deflated = (skipped_filters & (source_.shuffled_ ? 2 : 1)) == 0;
    if (!deflated && std::cmp_less(size, source_.block_bytes())) source_.reject_chunk_size();
    raw.clear();
  }

  bool inflate(std::span<const std::byte> raw) {
    const std::size_t size = source_.block_bytes();
    if (size > raw.size() * kBestDeflateRatio) return false;
    values_.resize(size);
    std::vector<std::byte>& out = source_.shuffled_ ? planes_ : values_;
    out.resize(size);
    if (libdeflate_zlib_decompress(inflater_.get(), raw.data(), raw.size(), out.data(), size,
                                   nullptr) != LIBDEFLATE_SUCCESS) {
      return false;
    }
    if (source_.shuffled_) unshuffle(planes_, size_of(source_.encoding_.type), values_.data());
    return true;
  }

  void read_through_library(Block& block) {
    block.stored = block.count;
    // Where a dataset has no fill value, HDF5 leaves unwritten parts untouched.
    values_.assign(volume(block.count) * size_of(source_.encoding_.type), std::byte{0});
    const std::lock_guard lock(library_);
    source_.dataset_.read_box(source_.expand(block.start, 0), source_.expand(block.count, 1),
                              source_.memory_type_.id(), values_.data());
  }

  const Hdf5Blocks& source_;
  std::mutex& library_;
  std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater_{
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
  std::vector<std::vector<std::byte>> raw_;
  std::vector<std::byte> planes_;
  std::vector<std::byte> values_;
};

Hdf5Blocks::Hdf5Blocks(hdf5::Dataset dataset, const MapRequest& request)
    : dataset_(std::move(dataset)), request_(request) {
  const hdf5::Shape& shape = dataset_.shape();
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] > 1) long_axes_.push_back(axis);
  }
  if (long_axes_.size() > 3) throw Error(Failure::kInput, dataset_.path() + " has too many axes");
  std::ranges::transform(long_axes_, shape_.end() - long_axes_.size(),
                         [&](std::size_t axis) { return shape[axis]; });
  choose_encoding();
  choose_blocks();
  if (block_bytes() > kParallelBytes) request.reserve(block_bytes() * (shuffled_ ? 2.0 : 1.0));
  for (int axis = 0; axis < 3; ++axis) blocks_[axis] = divide_up(shape_[axis], block_shape_[axis]);
}

void Hdf5Blocks::choose_encoding() {
  memory_type_ = dataset_.type();
  const hid_t stored = memory_type_.id();
  const H5T_class_t kind = H5Tget_class(stored);
  const bool boolean = (kind == H5T_ENUM || kind == H5T_BITFIELD) && H5Tget_size(stored) == 1;
  if (boolean) {
    const bool is_signed = kind == H5T_ENUM && H5Tget_sign(stored) == H5T_SGN_2;
    encoding_ = {is_signed ? ElementType::kInt8 : ElementType::kUint8};
    return;
  }
  const auto is_stored = [&]<class T>(T) {
    if constexpr (std::is_arithmetic_v<T>)
      return dataset_.holds<T>();
    else
      return false;
  };
  for (int number = 0; number <= static_cast<int>(ElementType::kFloat64); ++number) {
    encoding_ = {static_cast<ElementType>(number), H5Tget_order(stored) == H5T_ORDER_BE};
    if (with_type(encoding_.type, is_stored)) return;
  }
  // Such as half precision.
  converted_ = true;
  encoding_ = {ElementType::kFloat64};
  memory_type_ = dataset_.own(H5Tcopy(H5T_NATIVE_DOUBLE), H5Tclose, kInspect);
}

void Hdf5Blocks::choose_blocks() {
  const hdf5::Handle creation = dataset_.creation_properties();
  const hid_t properties = creation.id();
  hdf5::Shape chunk(dataset_.shape().size(), 1);
  const bool chunked = H5Pget_layout(properties) == H5D_CHUNKED;
  if (chunked) {
    dataset_.check(H5Pget_chunk(properties, static_cast<int>(chunk.size()), chunk.data()),
                   kInspect);
    if (saturated_product(chunk) == 0 || saturated_product(chunk) >> 32 != 0) reject_chunk_size();
    std::ranges::transform(long_axes_, block_shape_.end() - long_axes_.size(),
                           [&](std::size_t axis) { return chunk[axis]; });
  }

  std::vector<H5Z_filter_t> filters(dataset_.check(H5Pget_nfilters(properties), kInspect));
  for (unsigned index = 0; index < filters.size(); ++index) {
    filters[index] =
        H5Pget_filter2(properties, index, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
  }
  unsigned raw_edges = 0;
  if (chunked) dataset_.check(H5Pget_chunk_opts(properties, &raw_edges), kInspect);
  shuffled_ = filters == std::vector{H5Z_FILTER_SHUFFLE, H5Z_FILTER_DEFLATE};
  inflate_here_ = (shuffled_ || filters == std::vector{H5Z_FILTER_DEFLATE}) && !converted_ &&
                  raw_edges == 0 && std::cmp_equal(saturated_product(chunk), volume(block_shape_));
  if (inflate_here_) return;
  if (chunked && filters.empty()) {
    const std::uint64_t bytes = saturated_product(chunk) * H5Tget_size(dataset_.type().id());
    if (bytes == 0 || H5Dget_storage_size(dataset_.id()) % bytes != 0) reject_chunk_size();
  }

  // HDF5 is asked for whole chunks, several at once; it needs kilobytes to keep track of each.
  std::int64_t room = kSlabValues / volume(block_shape_);
  if (chunked) room = std::min<std::int64_t>(room, 1024);
  for (int axis = 2; axis >= 0 && room > 1; --axis) {
    const std::int64_t times = std::min(room, divide_up(shape_[axis], block_shape_[axis]));
    block_shape_[axis] *= times;
    room /= times;
  }
}

std::pair<std::int64_t, std::int64_t> Hdf5Blocks::locate(std::int64_t position) const {
  const Index at{position / shape_[2] / shape_[1], position / shape_[2] % shape_[1],
                 position % shape_[2]};
  std::int64_t number = 0;
  for (int axis = 0; axis < 3; ++axis) {
    number = number * blocks_[axis] + at[axis] / block_shape_[axis];
  }
  const std::int64_t end = std::min(shape_[2], (at[2] / block_shape_[2] + 1) * block_shape_[2]);
  return {number, position + end - 1 - at[2]};
}

void Hdf5Blocks::visit_all(const Visitor& visitor) const {
  visit_each(volume(blocks_), std::identity{}, visitor);
}

void Hdf5Blocks::visit(std::span<const std::int64_t> numbers, const Visitor& visitor) const {
  visit_each(std::ssize(numbers), [&](std::int64_t index) { return numbers[index]; }, visitor);
}

void Hdf5Blocks::visit_each(std::int64_t count,
                            const std::function<std::int64_t(std::int64_t)>& number_of,
                            const Visitor& visitor) const {
  ThreadPool alone(1);
  ThreadPool& pool = block_bytes() > kParallelBytes ? alone : request_.pool;
  const std::int64_t batch = std::clamp<std::int64_t>(
      std::min(kBatchBytes / block_bytes(), count / (4 * pool.size())), 1, kBatchBlocks);
  std::mutex library;
  std::vector<std::optional<Worker>> workers(pool.size());
  pool.for_each(divide_up(count, batch), [&](std::int64_t task, int worker) {
    const std::int64_t first = task * batch;
    // Worker 0 is the calling thread, which alone may report.
    if (worker == 0) request_.monitor.progress("read", static_cast<double>(first) / count);
    request_.monitor.check();
    std::vector<Block> blocks;
    for (std::int64_t index = first; index < std::min(first + batch, count); ++index) {
      blocks.push_back(block(number_of(index)));
    }
    if (!workers[worker]) workers[worker].emplace(*this, library);
    workers[worker]->visit(blocks, visitor);
  });
}

Hdf5Blocks::Block Hdf5Blocks::block(std::int64_t number) const {
  Block result{.stored = block_shape_};
  for (int axis = 2; axis >= 0; number /= blocks_[axis--]) {
    result.start[axis] = number % blocks_[axis] * block_shape_[axis];
    result.count[axis] = std::min(block_shape_[axis], shape_[axis] - result.start[axis]);
  }
  return result;
}

hdf5::Shape Hdf5Blocks::expand(const Index& index, hsize_t others) const {
  hdf5::Shape result(dataset_.shape().size(), others);
  auto value = index.end() - long_axes_.size();
  for (const std::size_t axis : long_axes_) result[axis] = *value++;
  return result;
}

void Hdf5Blocks::reject_chunk_size() const {
  reject_damaged("a chunk of " + dataset_.path() + " does not decode to its size");
}

std::int64_t Hdf5Blocks::block_bytes() const {
  return volume(block_shape_) * static_cast<std::int64_t>(size_of(encoding_.type));
}

}  // namespace prm
