target_sources(prm_kernels PRIVATE
  robot.cpp)
