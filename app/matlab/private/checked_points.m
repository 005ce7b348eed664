function points = checked_points(points, name)
%CHECKED_POINTS The points as doubles, or an error that names the argument.
  if ~isnumeric(points) || ~isreal(points) || ~ismatrix(points) || isempty(points) ...
      || ~any(size(points, 2) == [2, 3]) || ~all(isfinite(points(:)))
    error('prm:usage', '%s must have a row of finite x, y, z for each point', name);
  end
  points = full(double(points));
end
