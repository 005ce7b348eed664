#pragma once

/// Compiles a function, with all that it calls, for AVX-512 and AVX2 as well, and lets the loader
/// pick the version for the CPU. It is off under sanitizers, which cannot run the code that picks.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__SANITIZE_ADDRESS__)
#define PRM_WIDE __attribute__((target_clones("avx512f", "avx2", "default"), flatten))
#else
#define PRM_WIDE
#endif
