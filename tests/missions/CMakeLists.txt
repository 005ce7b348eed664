prm_add_python_tests(missions above_ground fences ground missions package places shapes units)
