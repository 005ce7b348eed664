#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/maps/arrays/array_cells.hpp"
#include "io/maps/formats.hpp"

namespace prm {

/// `count` values from position `first` of an array's memory.
struct Run {
  std::int64_t first = 0;
  std::int64_t count = 0;
};

/// The values of a numeric array, which stay in its file until they are asked for.
class Array {
 public:
  virtual ~Array() = default;

  virtual void read_cells(ArrayCells& cells) const = 0;
  /// One run after the other. They must be in order, apart, and inside the array.
  virtual std::vector<double> read_runs(std::span<const Run> runs) const = 0;
};

/// Something that a file holds under a name.
struct Variable {
  using Opener = std::function<std::unique_ptr<Array>()>;

  std::string name;
  std::vector<std::uint64_t> shape;  ///< As the file's own language writes it.
  bool column_major = false;         ///< The first axis of `shape` varies fastest.
  bool single_precision = false;
  /// Why it cannot be read, if it is no numeric array: a whole message, with the way out.
  std::string problem;
  /// It has a problem, but is likelier to be the map than some array beside it.
  bool meant_as_map = false;
  /// The file and the request must outlive the result.
  Opener opener;
  /// It comes from a framework whose first axis mostly counts the maps of a batch.
  bool is_tensor = false;

  /// These throw the problem as kInput.
  void require_numeric() const;
  std::unique_ptr<Array> open() const;
  /// Saturates, so it can be compared with a limit.
  std::uint64_t size() const;
  /// How many axes are longer than 1: 0 for a scalar, 1 for a vector.
  int long_axes() const;
  bool could_be_map() const;
  /// Such as "'floorplan' (397 x 596)".
  std::string label() const;
  /// Check size() first.
  std::vector<double> read_all() const;
};

/// Throws kLimit for groups or structs inside more than limits::kNesting others.
void check_nesting(int depth);

const Variable* find_variable(std::span<const Variable> variables, std::string_view name);

/// The variable of that name, or without a name the only 2D or 3D numeric array. Throws kInput with
/// a list to choose from.
const Variable& choose_variable(std::span<const Variable> variables, std::string_view name,
                                const Monitor& monitor);

}  // namespace prm
