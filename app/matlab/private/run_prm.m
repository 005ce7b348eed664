function run_prm(varargin)
%RUN_PRM Runs the program with these words, and passes on its warnings and errors.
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
  here = fileparts(fileparts(mfilename('fullpath')));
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
