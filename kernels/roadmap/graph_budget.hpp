#pragma once

#include <cstdint>

namespace prm {

/// Per entry of a CSR matrix, of which each edge has two: its column and its length.
inline constexpr std::int64_t kBytesPerGraphEntry = 8;
/// While near pairs are tested: the candidate, its verdict, and the entry that it may become.
inline constexpr std::int64_t kBytesPerTriedEntry = 5 + kBytesPerGraphEntry;
/// Bounds the scratch memory of the search for nearest neighbours, at 8 bytes each.
inline constexpr std::int64_t kNeighbourHeapEntries = 1 << 21;

/// The room for a graph and then the routes, whose sizes are known only once they are found.
struct GraphBudget {
  double memory_bytes = 0x1p62;  ///< In all.
  double used_bytes = 0;         ///< Of that, by everything but the graph's entries.
  double disk_bytes = 0x1p62;    ///< Left for the entries.
  double copies = 1;             ///< Of the graph in memory.

  void spend(double bytes) {
    used_bytes += bytes;
    disk_bytes -= bytes;
  }
  bool holds(double entries, std::int64_t bytes_per_entry) const;
  /// Throws OverBudget unless it holds them.
  void require(double entries, std::int64_t bytes_per_entry) const;
};

}  // namespace prm
