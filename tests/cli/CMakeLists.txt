prm_add_executable_tests(cli
  build commands config faults formats lanes maps matrix memory nvcc_choice pinned plan points refusals
  robots update zones)
