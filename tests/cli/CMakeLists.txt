prm_add_executable_tests(cli build commands config faults maps pinned plan refusals)
