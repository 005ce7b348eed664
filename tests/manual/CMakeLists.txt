prm_add_python_tests(manual commands links)
