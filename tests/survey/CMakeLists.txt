prm_add_python_tests(survey clouds command formats frames ground meshes rasters walkthrough)
