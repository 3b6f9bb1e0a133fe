engine_sources += files(
  'table/cells.cpp',
  'table/headings.cpp',
  'table/layout.cpp',
  'table/lines.cpp',
  'table/reader.cpp',
  'table/rows.cpp',
  'table/spelling.cpp',
)

front_sources += files(
  'experiment/allowed_inputs.cpp',
  'experiment/claims.cpp',
  'experiment/draft.cpp',
  'experiment/drift.cpp',
  'experiment/input_error.cpp',
  'experiment/inputs.cpp',
  'experiment/load.cpp',
  'experiment/proof_options.cpp',
  'experiment/setting.cpp',
  'experiment/vary.cpp',
  'files.cpp',
  'json_writer.cpp',
  'results_files.cpp',
  'results_json.cpp',
  'table/input_rows.cpp',
)
