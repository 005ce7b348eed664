function [D, N, node] = prm_build(Map_Obs, PosMap, node, varargin)
%PRM_BUILD Distances and collisions between all pairs of nodes of a map.
%   [D, N] = PRM_BUILD(Map_Obs, PosMap, node) takes
%     Map_Obs  the cells: 1 is free, anything else blocked
%     PosMap   row k is the world x, y, z of the centre of Map_Obs(k)
%     node     linear indices into Map_Obs, of distinct free cells
%   and returns, with a row and a column for each node in its order,
%     D        the straight-line distances
%     N        true where the segment touches a blocked cell
%
%   [D, N, node] = PRM_BUILD(Map_Obs, PosMap, []) chooses the nodes too.
%
%   Further arguments are options of `prm build`, as in
%     PRM_BUILD(Map_Obs, PosMap, [], '--nodes', 500, '--robot-radius', 0.4)
%
%   It runs the program prm: the one that the environment variable PRM_EXECUTABLE names, else the
%   one installed or built beside this file, else the one on the PATH.

  narginchk(2, Inf);
  if nargin < 3
    node = [];
  end
  if ~isempty(node) && ~(isnumeric(node) && isvector(node))
    error('prm:usage', 'node must be a vector of linear indices into Map_Obs');
  end

  folder = tempname();
  mkdir(folder);
  cleanup = onCleanup(@() remove_folder(folder));
  map_file = fullfile(folder, 'map.mat');
  roadmap_file = fullfile(folder, 'roadmap.h5');
  result_file = fullfile(folder, 'result.mat');

  % Version 6 is not compressed, so it is by far the fastest to write, but holds only 2 GB a variable.
  file_version = '-v6';
  if numel(PosMap) * 8 >= 2^31 - 1024
    file_version = '-v7.3';
  end
  Map_Obs = full(Map_Obs == 1);
  node = double(node(:));
  save(map_file, 'Map_Obs', 'PosMap', 'node', file_version);

  given = {};
  if ~isempty(node)
    given = {'--nodes-from', map_file};
  end
  run_prm('build', map_file, '-o', roadmap_file, '--store', 'matrices', given{:}, varargin{:});
  run_prm('export', roadmap_file, '-o', result_file);
  result = load(result_file, 'D', 'N', 'node');
  D = result.D;
  N = result.N;
  node = result.node;
end

function run_prm(varargin)
  words = cellfun(@quoted, [{executable()}, varargin], 'UniformOutput', false);
  % MATLAB puts its own HDF5 and C++ libraries on the library path, and they do not fit prm.
  command = ['env -u LD_LIBRARY_PATH -u LD_PRELOAD ', strjoin(words, ' '), ' 2>&1 >/dev/null'];
  [status, messages] = system(['sh -c ', quoted(command)]);
  messages = strtrim(regexprep(messages, '^prm: info: [^\n]*\n?', '', 'lineanchors'));
  if status == 127
    error('prm:missing', 'cannot run prm; set PRM_EXECUTABLE to its path (%s)', messages);
  elseif status ~= 0
    error('prm:failed', '%s', messages);
  elseif ~isempty(messages)
    warning('prm:warning', '%s', messages);
  end
end

function file = executable()
  file = getenv('PRM_EXECUTABLE');
  if ~isempty(file)
    return
  end
  here = fileparts(mfilename('fullpath'));
  for beside = {'../../../bin/prm', '../../build/prm'}
    file = fullfile(here, beside{1});
    if isfile(file)
      return
    end
  end
  file = 'prm';
end

function word = quoted(value)
  if isnumeric(value)
    value = strjoin(arrayfun(@(x) sprintf('%.17g', x), value(:)', 'UniformOutput', false), ',');
  end
  word = ['''', strrep(char(value), '''', '''\'''''), ''''];
end

function remove_folder(folder)
  files = dir(folder);
  for file = {files(~[files.isdir]).name}
    delete(fullfile(folder, file{1}));
  end
  rmdir(folder);
end
