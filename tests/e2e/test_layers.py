"""A module includes only the modules above it in the table of docs/architecture.md."""

import re
import shutil

import pytest

RUST_DRIVERS = {"drivers/rustc", "drivers/sprig", "drivers/debugger"}


def core_modules(repo):
    table = (repo / "docs/architecture.md").read_text().split("## Modules")[1].split("\n## ")[0]
    return re.findall(r"^\| `(\w+)` \|", table, re.M)


def module_of(repo, path):
    parts = path.resolve().relative_to(repo.resolve()).parts
    if parts[0] == "include":
        return parts[2].removesuffix(".h")
    return "/".join(parts[1:3]) if parts[1] == "drivers" else parts[1]


def may_include(order, module, other):
    if other in (module, "base"):
        return True
    if other == "rustref":
        return module in RUST_DRIVERS
    return module in order and other in order and order.index(other) < order.index(module)


def wrong_includes(repo):
    order = core_modules(repo)
    for path in sorted([*(repo / "src").rglob("*.[ch]"), *(repo / "include").rglob("*.h")]):
        module = module_of(repo, path)
        for name in re.findall(r'^#include "(.+)"', path.read_text(), re.M):
            is_public = name.startswith("verdictfs/")
            other = module_of(repo, repo / "include" / name if is_public else path.parent / name)
            if not may_include(order, module, other) or (other != module and not is_public):
                yield f"{path.relative_to(repo)}: {name}"


def test_no_include_points_the_wrong_way(repo):
    assert list(wrong_includes(repo)) == []


def test_the_table_has_every_module(repo):
    folders = {path.name for path in (repo / "src").iterdir()}
    assert folders - {"drivers", "rustref"} == set(core_modules(repo))


@pytest.mark.parametrize(
    "file, name",
    [
        ("src/base/hash.c", "verdictfs/disk.h"),
        ("include/verdictfs/trace.h", "verdictfs/run.h"),
        ("src/engine/engine.c", "../cache/pack.h"),
        ("src/drivers/exec/main.c", "verdictfs/suite.h"),
        ("src/cli/main.c", "verdictfs/rustref.h"),
    ],
)
def test_a_wrong_include_is_found(repo, tmp_path, file, name):
    for folder in "src", "include", "docs":
        shutil.copytree(repo / folder, tmp_path / folder)
    with (tmp_path / file).open("a") as source:
        source.write(f'#include "{name}"\n')
    assert list(wrong_includes(tmp_path)) == [f"{file}: {name}"]


def test_each_source_is_listed_by_the_nearest_build_file(repo):
    for source in (repo / "src").rglob("*.c"):
        folder = next(folder for folder in source.parents if (folder / "meson.build").exists())
        assert f"'{source.relative_to(folder)}'" in (folder / "meson.build").read_text(), source


def sprig_folders(repo):
    table = (repo / "docs/sprig.md").read_text().split("## The source")[1].split("\n## ")[0]
    return re.findall(r"^\| `(\w+)` \|", table, re.M)


def wrong_sprig_includes(repo):
    order = sprig_folders(repo)
    root = repo / "src/drivers/sprig"
    for path in sorted(root.glob("*/**/*.[ch]")):
        folder = path.relative_to(root).parts[0]
        allowed = ["verdictfs", *order[: order.index(folder) + 1]]
        for name in re.findall(r'^#include "(.+)"', path.read_text(), re.M):
            if name.split("/")[0] not in allowed:
                yield f"{path.relative_to(root)}: {name}"


def test_sprigs_passes_point_one_way(repo):
    folders = {path.name for path in (repo / "src/drivers/sprig").iterdir() if path.is_dir()}
    assert folders == set(sprig_folders(repo))
    assert list(wrong_sprig_includes(repo)) == []


def test_a_circle_in_sprig_is_found(repo, tmp_path):
    for folder in "src/drivers/sprig", "docs":
        shutil.copytree(repo / folder, tmp_path / folder)
    with (tmp_path / "src/drivers/sprig/types/type.c").open("a") as source:
        source.write('#include "traits/solve.h"\n')
    assert list(wrong_sprig_includes(tmp_path)) == ["types/type.c: traits/solve.h"]
