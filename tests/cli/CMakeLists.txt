prm_add_executable_tests(cli
  build commands config faults formats maps nvcc_choice pinned plan points refusals robots)
