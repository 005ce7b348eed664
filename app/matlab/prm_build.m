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
%
%   See also PRM_PLAN, PRM_TOUR.

  narginchk(2, Inf);
  if nargin < 3
    node = [];
  end
  if ~isempty(node) && ~(isnumeric(node) && isvector(node))
    error('prm:usage', 'node must be a vector of linear indices into Map_Obs');
  end

  [folder, cleanup] = scratch_folder(); %#ok<ASGLU>
  map = struct('Map_Obs', Map_Obs, 'PosMap', PosMap, 'node', double(node(:)));
  roadmap_file = build_roadmap(folder, map, '--store', 'matrices', varargin{:});
  result_file = fullfile(folder, 'result.mat');
  % An export warns of a graph that joins few places, which is no fault in D and N.
  run_prm('export', roadmap_file, '-o', result_file, '--quiet');
  result = load(result_file, 'D', 'N', 'node');
  D = result.D;
  N = result.N;
  node = result.node;
end
