sprig_sources += files(
  'borrowck.c',
  'const_drops.c',
  'dataflow.c',
  'illegal_moves.c',
  'liveness.c',
  'moves.c',
  'mutability.c',
  'packed.c',
)
