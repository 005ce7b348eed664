target_sources(prm_kernels PRIVATE names.cpp node_set.cpp)
