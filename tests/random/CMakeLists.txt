prm_add_python_tests(random oracle pipelines vehicles)
