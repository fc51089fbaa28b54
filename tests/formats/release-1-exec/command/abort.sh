echo '{"end": {"kind": "error"}, "failure": {"code": "E1"}, "trap": null}' >"$VERDICTFS_EXEC_REPORT"
kill -ABRT $$
