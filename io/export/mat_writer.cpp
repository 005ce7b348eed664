#include "io/export/mat_writer.hpp"

#include <cerrno>
#include <new>
#include <utility>

#include "io/export/names.hpp"
#include "io/hdf5/file.hpp"

namespace prm {
namespace {

bool mark_logical(const std::filesystem::path& mat_file, const std::string& name) try {
  hdf5::File file = hdf5::File::update(mat_file);
  {
    const hdf5::Dataset variable = file.dataset(name);
    variable.check(H5Adelete(variable.id(), "MATLAB_class"), "change the class of");
    variable.set_attribute("MATLAB_class", "logical");
    variable.set_attribute("MATLAB_int_decode", std::int32_t{1});
  }
  file.close();
  return true;
} catch (const Error&) {
  return false;
}

}  // namespace

MatWriter::Variable MatWriter::create(const char* name, Size size, const void* values, Kind kind,
                                      int flags) {
  Variable variable(Mat_VarCreate(name, kind.matlab_class, kind.type, 2, size.data(),
                                  const_cast<void*>(values), kind.flags | flags),
                    Mat_VarFree);
  if (!variable) throw std::bad_alloc();
  return variable;
}

MatWriter::Variable MatWriter::copy_of(Size size, const double* values) {
  return create(nullptr, size, values, kind_of(values));
}

MatWriter::Variable MatWriter::text(std::string_view utf8) {
  const std::u16string units = matlab_text(utf8);
  return create(nullptr, {units.empty() ? 0U : 1U, units.size()}, units.data(),
                {MAT_C_CHAR, MAT_T_UTF16});
}

MatWriter::Variable MatWriter::cell_array(const char* name, Size size,
                                          const std::function<Variable(std::size_t)>& element) {
  Variable cells = create(name, size, nullptr, {MAT_C_CELL, MAT_T_CELL});
  for (std::size_t index = 0; index < size[0] * size[1]; ++index) {
    Mat_VarSetCell(cells.get(), static_cast<int>(index), element(index).release());
  }
  return cells;
}

MatWriter::MatWriter(OutputFile& out, bool version_73) : out_(out) {
  hdf5::prepare_library();
  // Without the date that matio would add, the same roadmap gives the same header.
  const char* header = version_73 ? "MATLAB 7.3 MAT-file, Created by: prm, HDF5 schema 1.00 ."
                                  : "MATLAB 5.0 MAT-file, Created by: prm";
  checked([&] {
    file_.reset(
        Mat_CreateVer(out.temporary().c_str(), header, version_73 ? MAT_FT_MAT73 : MAT_FT_MAT5));
    return file_ != nullptr;
  });
}

void MatWriter::write(const Variable& variable) {
  checked([&] { return Mat_VarWrite(file_.get(), variable.get(), MAT_COMPRESSION_NONE) == 0; });
  out_.wrote(variable->nbytes);
}

void MatWriter::append(const Variable& part, int dimension) {
  // matio cannot append to a logical array, so it is one of bytes until the file is closed.
  if (std::exchange(part->isLogical, 0) != 0) logical_in_parts_.insert(part->name);
  checked([&] {
    return Mat_VarWriteAppend(file_.get(), part.get(), MAT_COMPRESSION_NONE, dimension) == 0;
  });
  out_.wrote(part->nbytes);
}

void MatWriter::close() {
  checked([&] { return Mat_Close(file_.release()) == 0; });
  for (const std::string& name : logical_in_parts_) {
    checked([&] { return mark_logical(out_.temporary(), name); });
  }
}

void MatWriter::checked(const std::function<bool()>& call) const {
  errno = 0;
  const bool succeeded = call();
  // matio does not look at what fwrite returns, but errno still tells.
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO) out_.fail(errno);
  if (!succeeded) out_.fail(errno == 0 ? EIO : errno);
}

}  // namespace prm
