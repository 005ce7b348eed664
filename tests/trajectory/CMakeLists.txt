prm_add_test(trajectory SOURCES free_space_test.cpp lattice_planner_test.cpp shaping_test.cpp)
