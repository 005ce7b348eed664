prm_add_executable_tests(cli build commands config faults maps nvcc_choice pinned plan refusals)
