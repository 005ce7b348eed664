prm_add_python_tests(missions fences missions package places)
