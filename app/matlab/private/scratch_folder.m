function [folder, cleanup] = scratch_folder()
%SCRATCH_FOLDER A new folder, which is removed with its files once cleanup is cleared.
  folder = tempname();
  mkdir(folder);
  cleanup = onCleanup(@() remove_folder(folder));
end

function remove_folder(folder)
  files = dir(folder);
  for file = {files(~[files.isdir]).name}
    delete(fullfile(folder, file{1}));
  end
  rmdir(folder);
end
