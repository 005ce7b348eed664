prm_add_test(pipeline SOURCES build_test.cpp faults_test.cpp jobs.cpp update_test.cpp LINK prm_pipeline)
if(PRM_HAS_CUDA)
  target_sources(pipeline_test PRIVATE cuda_faults_test.cu on_gpu_test.cu)
endif()
