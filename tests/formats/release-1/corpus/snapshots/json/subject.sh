echo "{\"spans\": {\".\": \"$1:1:1\"}}" >"$VERDICTFS_NOTES"
cat "$1"
