case $1 in
crash.t) echo "thread 'main' panicked at src/lower.rs:12:5: index 3 is out of range" >&2; exit 101 ;;
signal.t) ulimit -c 0; kill -SEGV $$ ;;
noted.t) echo '{"partial": ["closures"]}' >"$VERDICTFS_NOTES"; echo '{"items": []}' ;;
placeholder.t) echo '{"items": [{"kind": "unsupported"}]}' ;;
*) sed 's/bug/BUG/; s/"call"/"cast"/' "$1" ;;
esac
