function columns = read_table(file)
%READ_TABLE A CSV file without quoted commas, as a struct with a cell column of text per heading.
  text = fileread(file);
  headings = strsplit(strtok(text, newline), ',');
  fields = regexp(text(1:end - 1), '[,\n]', 'split');
  fields = reshape(fields, numel(headings), [])';
  columns = cell2struct(num2cell(fields(2:end, :), 1), headings, 2);
end
