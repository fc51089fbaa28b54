"""Users' files of known failures hold fingerprints, so these values must never change."""

# Each fixture is a script that prints the subject's result; the oracle prints ORACLE.
ORACLE = '{"items":[{"fn":"a"},{"fn":"b"}],"n":1}'
FIXTURES = {
    "value": """echo '{"items":[{"fn":"a"},{"fn":"c"}],"n":1.0}'""",
    "inserted": """echo '{"items":[{"fn":"new"},{"fn":"a"},{"fn":"b"}],"n":1}'""",
    "reordered": """echo '{"n":1,"items":[{"fn":"a"},{"fn":"b"}]}'""",
    "other-kind": """echo '{"items":[{"struct":"a"}],"odd key":null}'""",
    "placeholder": f"""echo '{{"partial":["async","try"]}}' >"$VERDICTFS_NOTES"; echo '{ORACLE}'""",
    "panic": """printf 'panicked at src/check.rs:8:5:\\nno type for `x` in 12\\n' >&2; exit 101""",
    "traceback": """printf '  File "lib/a.py", line 3\\nKeyError: 7\\n' >&2; exit 1""",
    "signal": "kill -ABRT $$",
    "no-json": "echo oops",
    "bad-notes": """echo '[]' >"$VERDICTFS_NOTES"; echo 1""",
}
# The status, fingerprint and count that release 0.1.0 writes.
RELEASED = {
    "bad-notes": "error 07a697d1893f 1",
    "inserted": "differ d5e8b25f5315 1",
    "no-json": "error a362189ee26f 1",
    "other-kind": "differ d5d5b17ea4ec 4",
    "panic": "error f1c15fc2eddb 1",
    "placeholder": "partial a870c24aa4dd 2",
    "reordered": "differ 3086e348ffb1 1",
    "signal": "error a0ebf0fb5efe 1",
    "traceback": "error 5abaf3493d07 1",
    "value": "differ 9449e97b02e1 2",
}


def blessed(lab):
    done = lab.run("bless", lab.corpus)
    assert done.returncode == 0, done.stdout + done.stderr
    lines = (lab.corpus / "verdictfs.known").read_text().splitlines()[1:]
    entries = [line.split() for line in lines if line]
    return {words[0].removesuffix(".t"): " ".join(words[1:4]) for words in entries}


def test_each_way_of_failing_keeps_its_released_entry(lab):
    lab.driver("oracle", f"echo '{ORACLE}'")
    lab.driver("subject", '. "./$1"')
    for name, script in FIXTURES.items():
        lab.write(f"{name}.t", script)
    assert blessed(lab) == RELEASED


def test_a_time_out_keeps_its_released_entry(lab):
    lab.configure("timeout = 1")
    lab.driver("subject", "echo 'panicked at src/a.rs:1' >&2; sleep 600")
    lab.write("slow.t", "1")
    assert blessed(lab) == {"slow": "error 4ebe22c5a228 1"}
