sprig_sources += files(
  'borrowck.c',
  'dataflow.c',
  'illegal_moves.c',
  'moves.c',
  'mutability.c',
)
