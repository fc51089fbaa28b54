"""Installed from a clone and from the .deb, it works for an ordinary user, with the checkout gone."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from lab import sh

pytestmark = pytest.mark.once

# In a mount namespace of our own: a /dev/fuse as Debian's udev makes it, and a rustc that all can read.
AS_NOBODY = """
mount -t tmpfs none "$1/dev" && mknod -m 666 "$1/dev/fuse" c 10 229 && mount -B "$1/dev/fuse" /dev/fuse
mount -B "$(rustc --print sysroot)" "$1/rust"
home=$(mktemp -d "$1/home.XXXX") && chown nobody "$home" && cd "$home"
setpriv --reuid nobody --regid nogroup --clear-groups env -i HOME="$home" PATH="$2:$1/rust/bin:/usr/bin:/bin" sh -ec '
    mkdir corpus && echo "pub fn f(x: u8) -> u8 { x }" >corpus/a.rs
    verdictfs mount corpus mnt
    timeout 60 cat mnt/a.rs/.verdict/status || true
    verdictfs unmount mnt'
"""

PRIVATE_DPKG = """
for folder in /usr /var; do
    mkdir -p "$1/layer$folder" "$1/work$folder"
    mount -t overlay -o "lowerdir=$folder,upperdir=$1/layer$folder,workdir=$1/work$folder" none $folder
done
dpkg -i --no-triggers "$1"/dist/verdictfs_*.deb >/dev/null
"""


def succeed(script, *words, **options):
    done = sh(f"set -e\n{script}", *words, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def place():
    folder = Path(tempfile.mkdtemp(dir="/tmp"))
    folder.chmod(0o755)
    yield folder
    shutil.rmtree(folder)


def check_completions(share):
    bash = '. "$1"; COMP_WORDS=(verdictfs check --ju); COMP_CWORD=2; _verdictfs; echo "${COMPREPLY[@]}"'
    assert succeed(bash, share / "bash-completion/completions/verdictfs") == "--junit\n"
    fish = share / "fish/vendor_completions.d/verdictfs.fish"
    assert succeed("fish -Nc \"source $1; complete -C 'verdictfs bless --acc'\"", fish).startswith(
        "--accept-regressions"
    )
    zsh = '_arguments() { print -l -- "$@" }; words=(verdictfs check -); CURRENT=3; f() { . $1 }; f $1'
    assert "*--shard[take only" in succeed(
        'zsh -fc "$1" - "$2"', zsh, share / "zsh/site-functions/_verdictfs"
    )


def test_both_ways_of_installing(repo, place):
    if (
        os.geteuid()
        or not (repo / ".git").exists()
        or sh("test -e /dev/fuse && unshare -m true").returncode
    ):
        pytest.skip("needs root, FUSE, mount namespaces and a git checkout")
    succeed(
        """mkdir dev rust && git clone -q "file://$1" clone && cd clone
        meson setup b --buildtype=plain --prefix="$2/opt" && meson install -C b
        meson configure b --prefix=/usr && packaging/make-deb b ../dist
        meson dist -C b --no-tests && tar -tf b/meson-dist/*.tar.xz --wildcards '*/LICENSE' '*/x'
        meson configure b -Dfuse=disabled --prefix="$2/bare" && meson install -C b
        cd .. && rm -rf clone""",
        repo,
        place,
        cwd=place,
    )
    for setup, programs in ("", place / "opt/bin"), (PRIVATE_DPKG, "/usr/bin"):
        assert (
            succeed('unshare -m bash -ec "$1" - "$2" "$3"', setup + AS_NOBODY, place, programs)
            == "agree\n"
        )
    assert "junit" in (place / "opt/share/man/man1/verdictfs.1").read_text()
    assert (place / "layer/usr/share/man/man5/verdictfs.ini.5.gz").exists()
    check_completions(place / "opt/share")

    (place / "a.rs").write_text("pub fn f() {}")
    assert "fuse" not in succeed("ldd bare/bin/verdictfs", cwd=place)
    assert "1 agree" in succeed("bare/bin/verdictfs check a.rs", cwd=place)
    assert "no libfuse" in sh("bare/bin/verdictfs mount . mnt", cwd=place).stderr
