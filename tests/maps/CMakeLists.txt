prm_add_test(maps
  SOURCES arrays_test.cpp bad_files_test.cpp maps_support.cpp matlab_test.cpp real_maps_test.cpp
          robot_maps_test.cpp tables_test.cpp
  LINK prm_io prm_dep::matio prm_dep::zip)
