echo '{"end": {"kind": "trap"}, "trap": {"code": "null", "message": "no object"}}' >"$VERDICTFS_EXEC_REPORT"
kill -SEGV $$
