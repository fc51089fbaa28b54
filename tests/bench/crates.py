"""Runs the drivers on a workspace of Debian's crates, and counts what they describe."""

import json
import re
import shutil
import subprocess
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rig import BUILD, Unavailable

REGISTRY = Path("/usr/share/cargo/registry")

NAMES = """
    anyhow arrayvec base64 bitflags byteorder bytes clap crossbeam-utils either fnv glob heck hex
    humantime indexmap itertools itoa log memchr once_cell proc-macro2 quote rayon regex regex-syntax
    ryu scopeguard semver serde serde_derive serde_json slab smallvec strsim syn textwrap
    thiserror tokio unicode-width walkdir
""".split()

# These join the crate's default features.
FEATURES = {
    "clap": ["derive"],
    "serde": ["derive", "rc"],
    "syn": ["full", "extra-traits", "fold", "visit", "visit-mut"],
    "tokio": ["full"],
}

Table = dict[str, Any]


@dataclass
class Outcome:
    name: str
    is_accepted: bool
    bodies: int
    bodies_with_placeholder: int


def debian_package(name: str) -> str:
    return f"librust-{name.replace('_', '-')}-dev"


def installed(name: str) -> Path | None:
    pattern = re.compile(rf"{re.escape(name)}-\d+\.\d+\.\d+.*")
    folders = [path for path in REGISTRY.glob(f"{name}-*") if pattern.fullmatch(path.name)]
    return max(folders, default=None)


def toml_value(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{json.dumps(key)} = {toml_value(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def drop_absent_dependencies(table: Table) -> set[str]:
    """Returns the names of the optional dependencies that are not installed."""
    table.pop("dev-dependencies", None)
    absent = set()
    for kind in "dependencies", "build-dependencies":
        for name, dependency in list(table.get(kind, {}).items()):
            if dependency.get("optional") and not installed(dependency.get("package", name)):
                del table[kind][name]
                absent.add(name)
    return absent


def member_manifest(name: str, text: str) -> str:
    """Cargo resolves all that a member may need, and Debian installs only what its library does."""
    manifest = tomllib.loads(text)
    for key in "test", "bench", "example", "profile", "workspace":
        manifest.pop(key, None)
    manifest["package"].pop("resolver", None)

    absent = set()
    for table in manifest, *manifest.get("target", {}).values():
        absent |= drop_absent_dependencies(table)

    features = manifest.setdefault("features", {})
    features["default"] = features.get("default", []) + FEATURES.get(name, [])
    for feature, implied in features.items():
        features[feature] = [
            item for item in implied if re.split(r"[?/]", item.removeprefix("dep:"))[0] not in absent
        ]
    return "".join(f"{key} = {toml_value(value)}\n" for key, value in manifest.items())


def make_workspace(folder: Path, names: list[str]) -> None:
    missing = [debian_package(name) for name in names if not installed(name)]
    if missing:
        raise Unavailable(f"these packages are not installed: {' '.join(missing)}")

    for name in names:
        shutil.copytree(str(installed(name)), folder / name)
        manifest = folder / name / "Cargo.toml"
        manifest.write_text(member_manifest(name, manifest.read_text()))

    (folder / "Cargo.toml").write_text(
        f'[workspace]\nresolver = "2"\nmembers = {toml_value(names)}\n'
    )

    # Some of the crates deny lints that a later rustc has made stricter.
    (folder / ".cargo").mkdir()
    (folder / ".cargo/config.toml").write_text(
        f'[source.crates-io]\nreplace-with = "debian"\n[source.debian]\ndirectory = "{REGISTRY}"\n'
        '[build]\nrustflags = ["--cap-lints=warn"]\n'
    )


def cargo_accepts(member: Path) -> bool:
    done = subprocess.run(["cargo", "check", "--offline", "--lib"], cwd=member, capture_output=True)
    return done.returncode == 0


def has_placeholder(value: Any) -> bool:
    return '{"unsupported": ' in json.dumps(value)


def bodies(value: Any) -> Iterator[Any]:
    """The outermost bodies. A placeholder outside any body counts as one too."""
    if isinstance(value, list):
        for item in value:
            yield from bodies(item)
    elif isinstance(value, dict) and "unsupported" in value:
        yield value
    elif isinstance(value, dict):
        for key, item in value.items():
            if key == "body" and item:
                yield item
            else:
                yield from bodies(item)


def functions_in_source(member: Path) -> int:
    sources = (path.read_text(errors="replace") for path in (member / "src").rglob("*.rs"))
    return sum(len(re.findall(r"\bfn \w", source)) for source in sources)


def outcome_of(member: Path, program: Table) -> Outcome:
    root = program.get("root")
    if not root or "unsupported" in root:
        # There are no bodies to count, so each function in the source stands for one that failed.
        count = max(1, functions_in_source(member))
        return Outcome(member.name, bool(root), bodies=count, bodies_with_placeholder=count)

    found = [has_placeholder(body) for body in bodies(root)]
    return Outcome(member.name, True, bodies=len(found), bodies_with_placeholder=sum(found))


def entry(member: Path) -> Path:
    manifest = tomllib.loads((member / "Cargo.toml").read_text())
    return Path(member, manifest.get("lib", {}).get("path", "src/lib.rs"))


def judge(member: Path) -> Outcome:
    done = subprocess.run(
        [BUILD / "verdictfs-rustc", "--run-build-code", entry(member)], capture_output=True
    )
    return outcome_of(member, json.loads(done.stdout) if done.returncode == 0 else {})


def needs_procedural_macro(member: Path) -> bool:
    """Whether the crate or one that it depends on has such a dependency."""
    command = ["cargo", "tree", "--offline", "--edges=normal", "--prefix=none"]
    tree = subprocess.run(command, cwd=member, capture_output=True, text=True, check=True).stdout
    return any("(proc-macro)" in line for line in tree.splitlines()[1:])


def check_with_sprig(folder: Path, members: list[Path]) -> list[Table]:
    """A row of `verdictfs check --items` for each member."""
    (folder / "verdictfs.ini").write_text(
        "[suite]\nentries = src/lib.rs lib.rs\ntimeout = 1800\n"
        "[oracle]\ncommand = verdictfs-rustc --run-build-code {entry}\n"
        "[subject]\ncommand = sprig --run-build-code {entry}\n"
    )
    names = [member.name for member in members]
    command = [str(BUILD / "verdictfs"), "check", str(folder), *names, "--items", "--json"]
    command += ["--cache", str(folder.parent / "crates-cache")]
    done = subprocess.run(command, capture_output=True)

    rows = [json.loads(line) for line in done.stdout.splitlines()]
    if len(rows) != len(members):
        raise RuntimeError(f"{len(rows)} rows for {len(members)} crates: {done.stderr.decode()}")
    return rows


def sprig_rejects(member: Path) -> bool:
    done = subprocess.run([BUILD / "sprig", "--run-build-code", entry(member)], capture_output=True)
    return done.returncode != 0 or "root" not in json.loads(done.stdout)
