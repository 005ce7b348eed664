target_sources(prm_io PRIVATE areas.cpp degrees.cpp heights.cpp speed_limits.cpp zones.cpp)
