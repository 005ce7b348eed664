% Run by ctest in Octave, with app/matlab on the path.
1;

function message = message_of(action)
  message = '';
  try
    action();
  catch failure
    message = [failure.identifier, ': ', failure.message];
  end
end

% Temporary files go to a folder with an awkward name, which must be empty at the end.
scratch = [tempname(), ' it''s $HOME'];
mkdir(scratch);
setenv('TMPDIR', scratch);

% prm would not start with this on its library path, as with MATLAB's own libraries.
libraries = tempname(tempdir());
mkdir(libraries);
fclose(fopen(fullfile(libraries, 'libstdc++.so.6'), 'w'));
setenv('LD_LIBRARY_PATH', libraries);

for grid = {@ndgrid, @meshgrid}
  [x, y, z] = grid{1}(0.3 * (0:5), 0.3 * (0:7), 0.3 * (0:2));
  PosMap = [x(:), y(:), z(:)];
  at = @(point) find(all(abs(PosMap - point) < 1e-9, 2));
  Map_Obs = ones(size(x));
  Map_Obs(at([0.3, 0, 0])) = 0;
  node = [at([0.9, 0, 0]), at([0, 0, 0]), at([0.9, 1.2, 0])];

  [D, N] = prm_build(Map_Obs, PosMap, node);
  assert(double(D), [0, 0.9, 1.2; 0.9, 0, 1.5; 1.2, 1.5, 0], 1e-6);
  assert(N, logical([0, 1, 0; 1, 0, 0; 0, 0, 0]));
end

[D, N, node] = prm_build(Map_Obs(:), PosMap, [], '--nodes', 20, '--seed', 3);
assert(size(N), [20, 20]);
assert(all(Map_Obs(node) == 1));
assert(double(D(:, 1)), sqrt(sum((PosMap(node, :) - PosMap(node(1), :)).^2, 2)), 1e-6);

assert(isempty(lastwarn()));
prm_build(Map_Obs, PosMap, [], '--nodes', 500);
assert(regexp(lastwarn(), '^prm: warning: sampled only 143 '), 1);

assert(regexp(message_of(@() prm_build(Map_Obs, PosMap, at([0.3, 0, 0]))), '^prm:failed: '), 1);
assert(regexp(message_of(@() prm_build(Map_Obs, PosMap, [], '--sed', 1)), '^prm:failed: .*--sed'), 1);
assert(regexp(message_of(@() prm_build(Map_Obs, PosMap, PosMap(1:2, :))), '^prm:usage: '), 1);

% A floor of 12 x 9 m with a wall at x = 5, open at y = 8, and a sealed corner at (11, 0).
[x, y, z] = meshgrid(0:11, 0:8, 0:1);
PosMap = [x(:), y(:), z(:)];
Map_Obs = ~((x == 5 & y < 8) | (x == 10 & y <= 1) | (x == 11 & y == 1));
length_of = @(points) sum(sqrt(sum(diff(points(:, 1:3)).^2, 2)));

start = [1 / 3, 0, 0];
goals = [0, 4, 1; 5, 0, 0; 8, 0, 0; 11, 0, 0; -9, 0, 0];
[routes, lengths, status] = prm_plan(Map_Obs, PosMap, start, goals, '--nodes', 50);
assert(status, {'ok'; 'goal_blocked'; 'ok'; 'disconnected'; 'goal_outside'});
assert(lengths, [length_of(routes{1}); Inf; length_of(routes{3}); Inf; Inf], 1e-9);
assert(routes{3}([1, end], :), [start; goals(3, :)]);
assert(max(routes{3}(:, 2)), 8);
assert(size(routes{2}), [0, 3]);
lastwarn('');
prm_build(Map_Obs, PosMap, 1);
assert(isempty(lastwarn()));
[routes, lengths] = prm_plan(Map_Obs, PosMap, start, goals(2, :), '--nodes', 50);
assert({routes, lengths}, {{zeros(0, 3)}, Inf});

scene = fullfile(scratch, 'scene.html');
routes = prm_plan(Map_Obs, PosMap, start, goals(2, :), '--speed=2', '--nodes', 50, '--snap', 2, ...
                  '--acceleration', 1, '--plot', scene);
assert(routes{1}(end, 5) > length_of(routes{1}) / 2);
assert(regexp(fileread(scene), '"Route 1"', 'once') > 0);
delete(scene);

WP = [0, 0, 0; 8, 0, 0; 11, 0, 0; 0, 7, 1];
[order, points, total] = prm_tour(Map_Obs, PosMap, WP, '--nodes', 50);
assert(regexp(lastwarn(), '^prm: warning: waypoint 3 '), 1);
assert(order, [1, 4, 2]);
assert(points(ismember(points, WP, 'rows'), :), WP(order, :));
assert(total, length_of(points), 1e-9);
assert(prm_tour(Map_Obs, PosMap, WP(1:2, :), '--nodes', 50, '--closed-tour'), [1, 2, 1]);
[order, points, total] = prm_tour(Map_Obs, PosMap, [5, 0, 0], '--nodes', 50);
assert({order, points, total}, {zeros(1, 0), zeros(0, 3), 0});

assert(regexp(message_of(@() prm_plan(Map_Obs, PosMap, WP, goals)), '^prm:usage: starts and '), 1);
assert(regexp(message_of(@() prm_tour(Map_Obs, PosMap, [0, NaN, 0])), '^prm:usage: WP '), 1);

setenv('PRM_EXECUTABLE', fullfile(scratch, 'absent'));
assert(regexp(message_of(@() prm_build(Map_Obs, PosMap)), '^prm:missing: '), 1);

delete(fullfile(libraries, 'libstdc++.so.6'));
rmdir(libraries);
assert(rmdir(scratch), 'temporary files were left behind');
disp('all passed');
