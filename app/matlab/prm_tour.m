function [order, points, total] = prm_tour(Map_Obs, PosMap, WP, varargin)
%PRM_TOUR A short tour of waypoints, from the first.
%   [order, points, total] = PRM_TOUR(Map_Obs, PosMap, WP) takes
%     Map_Obs, PosMap  the map, as for PRM_BUILD
%     WP               a row of world x, y, z for each waypoint
%   and returns
%     order   the rows of WP, in the order of their visits
%     points  the whole route, with a row of x, y, z per point
%     total   its length
%   A waypoint that cannot be reached is left out, with a warning that says why.
%
%   Further arguments are options of `prm build`, as in
%     PRM_TOUR(Map_Obs, PosMap, WP, '--robot-radius', 0.4, '--closed-tour', '--plot', 'tour.html')
%   The order of a closed tour ends with its first waypoint again.
%
%   See also PRM_BUILD, PRM_PLAN.

  narginchk(3, Inf);
  map = struct('Map_Obs', Map_Obs, 'PosMap', PosMap, 'WP', checked_points(WP, 'WP'));

  [folder, cleanup] = scratch_folder(); %#ok<ASGLU>
  roadmap_file = build_roadmap(folder, map, varargin{:});
  tour_file = fullfile(folder, 'tour.csv');
  % The build has already warned of each waypoint that is left out.
  run_prm('export', roadmap_file, '-o', tour_file, '--table', 'tour', '--quiet');

  columns = read_table(tour_file);
  stops = str2double(columns.waypoint);
  order = reshape(stops(~isnan(stops)), 1, []);
  points = reshape(str2double([columns.x, columns.y, columns.z]), [], 3);
  total = max([0; str2double(columns.distance)]);
end
