prm_add_executable_tests(cli
  build commands config faults fleet formats given_nodes graphs lanes map_extras maps matrix memory new_map
  nvcc_choice pinned plan points refusals robots speed_zones update zones)
