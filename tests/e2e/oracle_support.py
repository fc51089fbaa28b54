"""Runs verdictfs-rustc, and spells its model briefly so that a test can show what it expects."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Run:
    status: int
    stdout: bytes
    stderr: str
    notes: Any

    @property
    def value(self) -> Any:
        assert self.status == 0, self.stderr
        return json.loads(self.stdout)

    @property
    def items(self) -> Any:
        """Those of a program that compiles and has no placeholder."""
        assert "root" in self.value, self.stderr
        assert "partial" not in self.notes, self.notes["partial"]
        return self.value["root"]["items"]


@dataclass
class Oracle:
    build: Path
    folder: Path
    program: str = "verdictfs-rustc"

    def run(self, *args: str | Path, **env: str) -> Run:
        notes = self.folder / "notes.json"
        notes.unlink(missing_ok=True)
        done = subprocess.run(
            [self.build / self.program, *args],
            cwd=self.folder,
            env={**os.environ, "VERDICTFS_NOTES": str(notes), **env},
            capture_output=True,
            timeout=120,
            check=False,
        )
        said = json.loads(notes.read_text()) if notes.exists() else None
        return Run(done.returncode, done.stdout, done.stderr.decode(), said)

    def write(self, name: str, source: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(source.encode())
        return path

    def on(self, source: str, *flags: str, **env: str) -> Run:
        self.write("a.rs", source)
        return self.run(*flags, "a.rs", **env)


def names(items: list[Any]) -> list[str]:
    return [body["name"] for item in items for body in item.values()]


def brief(node: Any) -> str:
    """`#3` is a Def, `x.0` a local, `Add::add` the end of a path. An expression's type is left out."""
    if isinstance(node, list):
        return ", ".join(map(brief, node))
    if not isinstance(node, dict):
        return node if isinstance(node, str) else json.dumps(node)
    if len(node) != 1 or "target" in node:
        return "{" + members(node) + "}"
    ((kind, body),) = node.items()
    if kind == "primitive":
        return str(body)
    if kind == "local":
        return f"#{body}" if isinstance(body, int) else f"{body['name']}.{body['index']}"
    if kind == "param":
        return f"{body['name']}/{body['index']}"
    if kind == "external":
        names = [segment["name"] for segment in body["segments"]]
        return "::".join(names[-1:] if body["segments"][-2]["kind"] == "mod" else names[-2:])
    if kind == "literal":
        return str(body["value"]) + (brief(body["ty"]) if "ty" in body else "")
    if kind == "def":
        return brief(body["target"]) + angled(body, "type_args")
    if kind in ("call", "path"):
        types = angled(body, "owner_type_args") + angled(body, "method_type_args", "::")
        return (
            brief(body["target"]) + types + (f"({brief(body['args'])})" if "args" in body else "")
        )
    if kind == "ref":
        return "&" + "mut " * body["mutable"] + brief(body.get("expr", body["ty"]))
    if kind == "deref":
        return "*" + brief(body["expr"])
    if kind in ("item", "expr") or not isinstance(body, dict):
        return f"{kind}({brief(body)})"
    keeps_type = kind in ("let", "binding", "cast", "coerce", "slice", "array", "ptr")
    keeps_type = keeps_type or "def" in body or kind.endswith("_param")
    return f"{kind}({members({k: v for k, v in body.items() if k != 'ty' or keeps_type})})"


def angled(body: Any, key: str, prefix: str = "") -> str:
    return f"{prefix}<{brief(body[key])}>" if key in body else ""


def members(body: Any) -> str:
    return " ".join(
        f"{key}=[{brief(value)}]" if isinstance(value, list) else f"{key}={brief(value)}"
        for key, value in body.items()
    )
