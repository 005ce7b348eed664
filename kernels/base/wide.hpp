#pragma once

/// Compiles a function once more for wider vectors, and lets the loader choose. The sanitizers
/// cannot run the code that chooses.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__SANITIZE_ADDRESS__)
#define PRM_WIDE __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define PRM_WIDE
#endif
