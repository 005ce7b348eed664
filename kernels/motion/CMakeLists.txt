target_sources(prm_kernels PRIVATE body.cpp distance_field.cpp plain_sweep.cpp sweep.cpp)
