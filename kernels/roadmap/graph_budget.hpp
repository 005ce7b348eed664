#pragma once

#include <cstdint>

// Refuses a graph that would outgrow the memory or the disk.

namespace prm {

/// The bytes of one entry of a CSR matrix, which are its column and its length. Each edge has two
/// entries.
inline constexpr std::int64_t kBytesPerGraphEntry = 8;
/// The bytes of an entry while near pairs are tested: the candidate, its verdict, and the entry
/// that it may become.
inline constexpr std::int64_t kBytesPerTriedEntry = 5 + kBytesPerGraphEntry;
/// Bounds the scratch memory of the search for nearest neighbours, at 8 bytes each.
inline constexpr std::int64_t kNeighbourHeapEntries = 1 << 21;

/// The room for a graph and then the routes, whose sizes are known only once they are found.
struct GraphBudget {
  double memory_bytes = 0x1p62;  ///< The limit on all memory.
  double used_bytes = 0;         ///< The memory used by everything but the graph's entries.
  double disk_bytes = 0x1p62;    ///< The disk space left for the entries.
  double copies = 1;             ///< The number of copies of the graph in memory.

  void spend(double bytes) {
    used_bytes += bytes;
    disk_bytes -= bytes;
  }
  bool holds(double entries, std::int64_t bytes_per_entry) const;
  /// Throws OverBudget unless the budget holds that many entries.
  void require(double entries, std::int64_t bytes_per_entry) const;
};

}  // namespace prm
