/* verdictfs-rustc --render: the model, or Sage's format, as text for people. See docs/rustc.md. */
#pragma once

/* Reads any JSON value on stdin and prints its items. Returns the exit status. */
int render_run(void);
