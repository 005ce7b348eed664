prm_add_test(outputs SOURCES output_file_test.cpp roadmap_file_test.cpp samples.cpp LINK prm_io)
