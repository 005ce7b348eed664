target_sources(prm_io PRIVATE)
