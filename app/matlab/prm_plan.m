function [routes, lengths, status] = prm_plan(Map_Obs, PosMap, starts, goals, varargin)
%PRM_PLAN Routes between points of a map.
%   [routes, lengths, status] = PRM_PLAN(Map_Obs, PosMap, starts, goals) takes
%     Map_Obs, PosMap  the map, as for PRM_BUILD
%     starts, goals    a row of world x, y, z for each route, or one row for all of them
%   and returns, with a row for each route,
%     routes   a cell array: routes{k} has a row of x, y, z per point, and none without a route
%     lengths  Inf where there is no route
%     status   a cell array of 'ok', or else why not, such as 'disconnected' or 'goal_blocked'
%   Each call builds the roadmap anew, so ask for many routes at once.
%
%   Further arguments are options of `prm build` and `prm plan`, as in
%     PRM_PLAN(Map_Obs, PosMap, WP(1, :), WP, '--robot-radius', 0.4, '--plot', 'routes.html')
%   '--smooth' adds the heading as a fourth column, and '--speed' the time as a fifth.
%   With '--crs' or '--anchor', the last three columns are latitude, longitude and altitude.
%
%   See also PRM_BUILD, PRM_TOUR.

  narginchk(4, Inf);
  queries = paired(checked_points(starts, 'starts'), checked_points(goals, 'goals'));
  [for_build, for_plan] = shared_out(varargin);

  [folder, cleanup] = scratch_folder(); %#ok<ASGLU>
  roadmap_file = build_roadmap(folder, struct('Map_Obs', Map_Obs, 'PosMap', PosMap), for_build{:});
  queries_file = fullfile(folder, 'queries.csv');
  routes_file = fullfile(folder, 'routes.csv');
  dlmwrite(queries_file, queries, 'precision', '%.17g'); %#ok<DLMWT> Octave has no writematrix.
  run_prm('plan', roadmap_file, '--queries', queries_file, '-o', routes_file, for_plan{:});

  % A row per point, or one without numbers for a query that has no route.
  columns = read_table(routes_file);
  query = str2double(columns.query);
  is_first = [true; diff(query) > 0];
  status = columns.status(is_first);
  lengths = str2double(columns.length(is_first));
  lengths(isnan(lengths)) = Inf;
  is_point = strcmp(columns.status, 'ok');
  values = struct2cell(rmfield(columns, {'query', 'status', 'length'}));
  points = str2double([values{:}]);
  routes = mat2cell(points(is_point, :), accumarray(query, double(is_point)), size(points, 2));
end

function queries = paired(starts, goals)
  counts = [size(starts, 1), size(goals, 1)];
  if size(starts, 2) ~= size(goals, 2) || (counts(1) ~= counts(2) && all(counts > 1))
    error('prm:usage', 'starts and goals must have the same size, or one of them a single row');
  end
  copies = max(counts) ./ counts;
  queries = [repmat(starts, copies(1), 1), repmat(goals, copies(2), 1)];
end

% Each option goes, with its value, to the commands that take it.
function [for_build, for_plan] = shared_out(words)
  plan_only = {'--clearance', '--smooth', '--step', '--speed', '--acceleration', '--plot'};
  both = {'--snap', '--backend', '--threads', '--memory-limit', '--config', '--quiet'};
  option = '';
  for_build = {};
  for_plan = {};
  for word = words
    if (ischar(word{1}) || isstring(word{1})) && strncmp(word{1}, '--', 2)
      option = strtok(char(word{1}), '=');
    end
    if ~ismember(option, plan_only)
      for_build = [for_build, word]; %#ok<AGROW>
    end
    if ismember(option, [plan_only, both])
      for_plan = [for_plan, word]; %#ok<AGROW>
    end
  end
end
