prm_add_test(trajectory SOURCES free_space_test.cpp true_radius_test.cpp shaping_test.cpp)
