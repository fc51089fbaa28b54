engine_needs = [cache, compare]
engine = declare_dependency(
  link_with: static_library('engine',
    'answer.c', 'cause_followers.c', 'cause_names.c', 'causes.c',
    'engine.c', 'evaluate.c', 'failure_record.c', 'failure_summary.c',
    'find.c', 'for_each.c', 'history.c', 'hollow.c', 'patterns.c', 'readahead.c', 'reason.c', 'scheduler.c',
    'filter.c', 'filtered_answer.c', 'filtered_result.c',
    'item_counts.c', 'items.c', 'rendering.c', 'side_text.c',
    'expected.c', 'item_place.c',
    'snapshot.c', 'uncached.c', 'verdict.c', 'verdict_table.c',
    dependencies: engine_needs),
  dependencies: engine_needs)
