prm_add_test(kernels SOURCES walk_test.cpp)
