#pragma once

/// Marks a function or lambda that both back ends run.
#ifdef __CUDACC__
#define PRM_HD __host__ __device__
#else
#define PRM_HD
#endif
