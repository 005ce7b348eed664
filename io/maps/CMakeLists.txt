target_sources(prm_io PRIVATE
  arrays/array.cpp
  arrays/array_cells.cpp
  arrays/array_map.cpp
  arrays/byte_stream.cpp
  arrays/classify.cpp
  arrays/hdf5_array.cpp
  arrays/hdf5_blocks.cpp
  arrays/streamed_array.cpp
  flatten.cpp
  formats.cpp
  hdf5_map.cpp
  hdf5_surface.cpp
  images/bmp.cpp
  images/image_map.cpp
  images/jpeg.cpp
  images/png.cpp
  images/pnm.cpp
  images/ros_yaml.cpp
  input_file.cpp
  matlab/mat4.cpp
  matlab/mat5.cpp
  matlab/mat73.cpp
  matlab/matlab_map.cpp
  matlab/pos_map.cpp
  matlab/sparse_array.cpp
  matlab/variables.cpp
  movingai.cpp
  netcdf.cpp
  npy.cpp
  octomap.cpp
  overrides.cpp
  provenance.cpp
  read_map.cpp
  read_nodes.cpp
  surveys.cpp
  waypoint_file.cpp
  write_map.cpp)
target_link_libraries(prm_io PRIVATE
  JPEG::JPEG PNG::PNG ZLIB::ZLIB
  prm_dep::deflate prm_dep::octomap prm_dep::octomath prm_dep::stb prm_dep::zip)
