prm_add_layer(prm_io)
target_link_libraries(prm_io PUBLIC prm_kernels)

foreach(folder earth export files graphs hdf5 maps render roadmap shapes text zones)
  add_subdirectory(${folder})
endforeach()
