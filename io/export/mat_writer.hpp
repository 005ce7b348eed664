#pragma once

#include <matio.h>

#include <array>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "io/files/output_file.hpp"

namespace prm {

/// A MAT file being written by matio, with the system errors that matio itself ignores.
class MatWriter {
 public:
  using Size = std::array<std::size_t, 2>;  ///< Rows, columns.
  using Variable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

  /// Values are in column order, and `uint8_t` stands for logical. A matrix borrows them.
  template <class T>
  static Variable matrix(const char* name, Size size, const T* values) {
    return create(name, size, values, kind_of(values), MAT_F_DONT_COPY_DATA);
  }
  /// These two own their values and have no name, to go into a cell array.
  static Variable copy_of(Size size, const double* values);
  static Variable text(std::string_view utf8);
  static Variable cell_array(const char* name, Size size,
                             const std::function<Variable(std::size_t index)>& element);

  MatWriter(OutputFile& out, bool version_73);

  void write(const Variable& variable);
  /// Only in version 7.3: adds rows (dimension 1) or columns (2) to the variable of that name.
  void append(const Variable& part, int dimension);
  void close();

 private:
  struct Kind {
    matio_classes matlab_class;
    matio_types type;
    int flags = 0;
  };

  static Kind kind_of(const double*) { return {MAT_C_DOUBLE, MAT_T_DOUBLE}; }
  static Kind kind_of(const float*) { return {MAT_C_SINGLE, MAT_T_SINGLE}; }
  static Kind kind_of(const std::int32_t*) { return {MAT_C_INT32, MAT_T_INT32}; }
  static Kind kind_of(const std::uint32_t*) { return {MAT_C_UINT32, MAT_T_UINT32}; }
  static Kind kind_of(const std::uint8_t*) { return {MAT_C_UINT8, MAT_T_UINT8, MAT_F_LOGICAL}; }
  static Variable create(const char* name, Size size, const void* values, Kind kind, int flags = 0);

  /// `call` returns whether matio reported success.
  void checked(const std::function<bool()>& call) const;

  OutputFile& out_;
  std::unique_ptr<mat_t, int (*)(mat_t*)> file_{nullptr, Mat_Close};
  std::set<std::string> logical_in_parts_;
};

}  // namespace prm
