prm_add_python_tests(python arguments fleet gpu maps on_roadmap process provenance roadmaps routes
                     tensors vehicles)
if(TARGET prm_python)
  set_tests_properties(python.gpu PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped")
endif()
