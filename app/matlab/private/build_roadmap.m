function roadmap_file = build_roadmap(folder, map, varargin)
%BUILD_ROADMAP Runs `prm build`, with these options, on a struct of Map_Obs and PosMap.
%   The struct may also hold the waypoints WP, and the nodes to use as node.
  map_file = fullfile(folder, 'map.mat');
  roadmap_file = fullfile(folder, 'roadmap.h5');

  % Version 6 is not compressed, so it is by far the fastest to write, but holds only 2 GB a variable.
  file_version = '-v6';
  if numel(map.PosMap) * 8 >= 2^31 - 1024
    file_version = '-v7.3';
  end
  map.Map_Obs = full(map.Map_Obs == 1);
  save(file_version, map_file, '-struct', 'map');

  given = {};
  if isfield(map, 'node') && ~isempty(map.node)
    given = {'--nodes-from', map_file};
  end
  run_prm('build', map_file, '-o', roadmap_file, given{:}, varargin{:});
end
