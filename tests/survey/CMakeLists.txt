prm_add_python_tests(survey clouds command formats frames meshes rasters walkthrough)
