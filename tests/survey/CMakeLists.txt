prm_add_python_tests(survey clouds command formats frames gltf ground mesh_formats meshes
                     rasters several strays walkthrough)
