add_executable(prm
  ../main.cpp
  batch_report.cpp
  batch_results.cpp
  command.cpp
  command_line.cpp
  commands/batch.cpp
  commands/build.cpp
  commands/convert.cpp
  commands/devices.cpp
  commands/export.cpp
  commands/fleet.cpp
  commands/info.cpp
  commands/matrix.cpp
  commands/plan.cpp
  commands/render.cpp
  commands/update.cpp
  commands/verify.cpp
  config_file.cpp
  console.cpp
  input_lines.cpp
  job.cpp
  json_results.cpp
  output_checks.cpp
  profile_tables.cpp
  signals.cpp
  table.cpp
  text_results.cpp)
prm_configure(prm)
set_target_properties(prm PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# CLI11 takes far longer to optimise than it ever runs.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(prm PRIVATE
  prm_batch prm_pipeline CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog)
