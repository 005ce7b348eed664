prm_add_test(search
  SOURCES completeness_test.cpp planner_test.cpp preset_test.cpp graph_test.cpp lengths_test.cpp
          roadmap_test.cpp tour_test.cpp world.cpp
  LINK prm_pipeline)
