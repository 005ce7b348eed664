#include "io/export/length_matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/export/mat_writer.hpp"
#include "io/files/about_file.hpp"
#include "io/hdf5/file.hpp"
#include "io/text/fields.hpp"
#include "kernels/base/sizes.hpp"

namespace prm {
namespace {

namespace fs = std::filesystem;

void stream_raw(const LengthMatrix& matrix, std::uint64_t offset, OutputFile& out) {
  matrix.stream(false, [&](std::span<const float> rows) {
    out.write_at(std::exchange(offset, offset + rows.size_bytes()), std::as_bytes(rows));
  });
}

void write_npy(const LengthMatrix& matrix, OutputFile& out, ThreadPool& /*threads*/) {
  using namespace std::string_view_literals;
  // Version 1, with a header of 118 bytes after these 10.
  out.append("\x93NUMPY\x01\x00\x76\x00"sv);
  out.append(fmt::format(
      "{:<117}\n", fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                               matrix.rows, matrix.columns)));
  stream_raw(matrix, 128, out);
}

void write_csv(const LengthMatrix& matrix, OutputFile& out, ThreadPool& threads) {
  constexpr std::size_t kRowsAtOnce = 16;
  matrix.stream(false, [&](std::span<const float> rows) {
    while (!rows.empty()) {
      std::vector<std::string> lines(std::min(kRowsAtOnce, rows.size() / matrix.columns));
      threads.for_each(std::ssize(lines), [&](std::int64_t i, int /*worker*/) {
        lines[i] =
            fmt::format("{}\n", fmt::join(rows.subspan(i * matrix.columns, matrix.columns), ","));
      });
      for (const std::string& line : lines) out.append(line);
      rows = rows.subspan(lines.size() * matrix.columns);
    }
  });
}

/// Version 7, which every reader takes, must be written at once; 7.3 takes column after column.
void write_mat(const LengthMatrix& matrix, OutputFile& out, ThreadPool& /*threads*/) {
  constexpr std::uint64_t kMostAtOnce = 1 << 29;
  const std::size_t entries = matrix.rows * matrix.columns;
  const bool in_parts =
      entries * sizeof(float) >
      (matrix.memory_limit > 0 ? std::min(kMostAtOnce, matrix.memory_limit / 8) : kMostAtOnce);
  MatWriter file(out, in_parts);
  std::vector<float> whole;
  whole.reserve(in_parts ? 0 : entries);
  matrix.stream(true, [&](std::span<const float> columns) {
    if (!in_parts) return void(whole.insert(whole.end(), columns.begin(), columns.end()));
    file.append(
        MatWriter::matrix("lengths", {matrix.rows, columns.size() / matrix.rows}, columns.data()),
        2);
  });
  if (!in_parts)
    file.write(MatWriter::matrix("lengths", {matrix.rows, matrix.columns}, whole.data()));
  file.close();
}

void write_hdf5(const LengthMatrix& matrix, OutputFile& out, ThreadPool& /*threads*/) {
  const std::uint64_t offset = about_file(out.name(), [&] {
    hdf5::File file = hdf5::File::create(out.temporary());
    const std::uint64_t values_at =
        file.create_dataset("lengths", H5T_NATIVE_FLOAT, {matrix.rows, matrix.columns})
            .file_offset();
    file.close();
    return values_at;
  });
  stream_raw(matrix, offset, out);
}

struct MatrixFormat {
  std::string_view ending;
  void (*write)(const LengthMatrix& matrix, OutputFile& out, ThreadPool& threads);
};
constexpr MatrixFormat kMatrixFormats[] = {
    {".npy", write_npy}, {".csv", write_csv}, {".mat", write_mat}, {".h5", write_hdf5}};

const MatrixFormat& matrix_format_of(const fs::path& output) {
  const MatrixFormat* format = std::ranges::find(
      kMatrixFormats, lower_case(output.extension().string()), &MatrixFormat::ending);
  if (format != std::end(kMatrixFormats)) return *format;
  throw Error(Failure::kUsage,
              fmt::format("cannot tell the format of {}; end it in .npy, .csv, .mat or .h5",
                          output.string()));
}

}  // namespace

void check_matrix_ending(const fs::path& output) {
  matrix_format_of(output);
}

void write_length_matrix(const fs::path& output, const LengthMatrix& matrix, ThreadPool& threads,
                         const Monitor& monitor) {
  const std::uint64_t bytes = matrix.rows * matrix.columns * sizeof(float);
  if (const auto room = free_space_for(output); room && bytes > *room) {
    throw Error(Failure::kLimit,
                fmt::format("{} needs {} on the disk, and {} is free; make room", output.string(),
                            format_bytes(static_cast<double>(bytes)),
                            format_bytes(static_cast<double>(*room))));
  }
  OutputFile out(output);
  matrix_format_of(output).write(matrix, out, threads);
  out.commit(monitor);
}

}  // namespace prm
