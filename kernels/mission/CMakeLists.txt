target_sources(prm_kernels PRIVATE fence.cpp flight.cpp patch_outlines.cpp takeoff.cpp)
