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
setenv('PRM_EXECUTABLE', fullfile(scratch, 'absent'));
assert(regexp(message_of(@() prm_build(Map_Obs, PosMap)), '^prm:missing: '), 1);

delete(fullfile(libraries, 'libstdc++.so.6'));
rmdir(libraries);
assert(rmdir(scratch), 'temporary files were left behind');
disp('all passed');
