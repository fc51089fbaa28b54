"""A cache that travels, and shards."""

import re
import shutil

import pytest
from lab import need, sh


def populate(lab, count=24):
    for n in range(count):
        lab.write(f"d{n % 3}/{n}.t", '"bug"' if n % 4 == 0 else str(n))


def misses(lab):
    return int(re.search(r"misses +(\d+)", lab.run("cache").stdout)[1])


@pytest.mark.once
def test_another_checkout_and_home_run_nothing_but_another_rustc_does(lab, repo, build):
    sysroot = sh("rustc --print sysroot").stdout.strip()

    def move_in(name):
        home = lab.root / name
        (home / "tools").mkdir(parents=True)
        (home / "tools/rustc").symlink_to(f"{sysroot}/bin/rustc")
        (home / "checkout/build").mkdir(parents=True)
        for program in "verdictfs", "verdictfs-rustc", "sprig":
            shutil.copy(build / program, home / "checkout/build")
        lab.program = home / "checkout/build/verdictfs"
        lab.corpus = shutil.copytree(repo / "fixtures/rust/basics", home / "checkout/fixtures")
        lab.env.update(HOME=str(home), PATH=f"{home}/tools:/usr/bin:/bin")
        return home

    def check():
        return re.sub(r"(?m)^slow: .*\n", "", lab.check("-v").stdout)

    first = move_in("one")
    report, runs = check(), misses(lab)
    lab.cache = shutil.copytree(lab.cache, lab.root / "copied")
    shutil.rmtree(first)
    second = move_in("some/other/place")
    assert check() == report and misses(lab) == runs
    (second / "tools/rustc").unlink()
    lab.script("rustc", f'exec {sysroot}/bin/rustc "$@"').rename(second / "tools/rustc")
    # sprig runs again too, as it takes the standard library from that rustc.
    assert check() == report and misses(lab) == 2 * runs


def test_a_read_only_cache_stands_behind_your_own(lab):
    populate(lab, 4)
    team = lab.root / "team"
    lab.check("--cache", team)
    before = {path: path.stat().st_mtime_ns for path in team.rglob("*")}
    lab.write("mine.t", "1")
    lab.runs()
    lab.check("--read-cache", team)
    lab.configure("read_cache = ../team")
    assert '"BUG"' in (lab.mount() / "d0/0.t/sage.json").read_text()
    assert lab.check().stderr == "" and lab.runs() == ["oracle mine.t", "subject mine.t"]
    assert before == {path: path.stat().st_mtime_ns for path in team.rglob("*")}


def test_shards_split_a_corpus_the_same_way_everywhere(lab):
    populate(lab)
    shards = [list(lab.statuses("--shard", f"{i}/4")) for i in range(1, 5)]
    assert sorted(sum(shards, [])) == sorted(lab.statuses())
    # Machines with different releases must split alike.
    assert shards[0] == ["d0/0.t", "d0/12.t", "d0/21.t", "d0/9.t", "d1/13.t", "d2/8.t"]
    assert {lab.check("--shard", bad).returncode for bad in ("0/4", "5/4", "4", "a/b")} == {2}
    assert lab.check("d1/1.t", "--shard", "1/1000").returncode == 0


def test_with_a_shard_missing_the_last_check_runs_just_that(lab):
    populate(lab)
    whole = lab.check("--cache", lab.root / "single").stdout
    lab.runs()
    for i in 1, 2, 4:
        lab.check("--shard", f"{i}/4", "--cache", lab.root / f"shard{i}")
        shutil.copytree(lab.root / f"shard{i}", lab.cache, dirs_exist_ok=True)
    lab.runs()
    assert lab.check().stdout == whole
    assert lab.runs() == sorted(
        f"{s} {name}" for s in ("oracle", "subject") for name in lab.statuses("--shard", "3/4")
    )


@pytest.mark.parametrize(
    "engine, probe",
    [("parallel", "parallel --version"), ("sbatch", "sinfo -h -t idle,mix,alloc | grep .")],
)
def test_the_manuals_sharded_runs_give_the_report_of_a_single_run(lab, repo, build, engine, probe):
    if sh(probe).returncode:
        pytest.skip(f"{engine} is not available")
    populate(lab)
    lab.env["PATH"] = f"{build}:{lab.env['PATH']}"
    whole = lab.run("check", "corpus", cwd=lab.root).stdout
    lab.runs()
    (recipe,) = re.findall(rf"```sh\n({engine} .*?)```", (repo / "docs/team.md").read_text(), re.S)
    *shards, last = recipe.splitlines()
    sh("\n".join(shards), cwd=lab.root, env=lab.env)
    assert len(lab.runs()) == 48
    assert sh(last, cwd=lab.root, env=lab.env).stdout == whole
    assert (
        "24 fixtures"
        in (lab.mount("--cache", lab.root / "joined") / ".verdict/summary").read_text()
    )
    assert lab.runs() == []


@pytest.mark.once
def test_the_manuals_rclone_recipe_shares_results(lab, repo, build):
    need("rclone")
    populate(lab)
    bucket = lab.root / "bucket"
    bucket.mkdir()
    lab.env.update(PATH=f"{build}:{lab.env['PATH']}", RCLONE_CONFIG=str(lab.root / "rclone.conf"))
    (lab.root / "rclone.conf").write_text(f"[team]\ntype = alias\nremote = {bucket}\n")
    sh("rclone mkdir team:ci/verdicts", env=lab.env, check=True)
    (recipe,) = re.findall(r"```sh\n(rclone .*?)```", (repo / "docs/team.md").read_text(), re.S)

    def run_in_new_checkout(name):
        shutil.copytree(lab.corpus, lab.root / name / "corpus")
        done = sh(recipe, cwd=lab.root / name, env=lab.env)
        assert (done.returncode, done.stderr) == (1, "")
        return len(lab.runs())

    assert [run_in_new_checkout("first"), run_in_new_checkout("second")] == [48, 0]
