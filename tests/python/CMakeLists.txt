prm_add_python_tests(python arguments gpu maps process roadmaps routes)
