#!/usr/bin/env bash
# Sets up, builds and runs verdictfs on Debian 12. Elsewhere, install the packages below by hand.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")"

BUILD_PACKAGES=(gcc libc6-dev meson ninja-build pkg-config fuse3 libfuse3-dev libglib2.0-dev
    libmsgpack-dev libseccomp-dev libxxhash-dev libzstd-dev lowdown)
TEST_PACKAGES=(chromium clang clang-format clang-tidy cvise dpkg-dev emacs-nox erlang-base fish
    g++ gdb git jq libclang-rt-dev libxml2-utils lldb-19 llvm llvm-runtime lua5.4 mypy nodejs
    parallel patch php-cli python3-jsonschema python3-lldb-19 python3-pytest
    python3-pytest-xdist ruby shellcheck strace vim xz-utils zsh)
BENCH_PACKAGES=(diffutils llvm-14-tools time xz-utils)
# Debian's own, which sees the packages above whatever else is on PATH.
PYTHON=/usr/bin/python3

usage() {
    cat <<'END'
Usage: ./x COMMAND

  demo            build, mount fixtures/rust on mnt/, and show what is there
  build           build the programs into build/
  test [ARG...]   lint, build and test, also under ASan and UBSan; ARGs go to pytest
                  (--all-languages, first, also installs and tries the large toolchains;
                  --whole-corpus checks all of the reference corpus, not a sample)
  bench [ROW...]  measure against peers (docs/speed.md); --help lists the rows
  package         make a release tarball and a .deb, in build-package/meson-dist/
  format          lay out the C code

Each installs the Debian packages that it lacks.
END
}

say() { printf '\n== [%d:%02d] %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*"; }

install() {
    command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    say "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Debian 12's package `rustc` is far older than its `rustc-web`.
install_rustc() {
    [[ -x ~/.cargo/bin/rustc ]] && ! command -v rustc >/dev/null && PATH=$PATH:~/.cargo/bin
    rustc --version >/dev/null 2>&1 || install rustc-web rust-web-src
}

# compile FOLDER TARGET [MESON OPTION...]
compile() {
    local folder=$1 target=$2
    shift 2
    if [[ ! -f $folder/build.ninja ]]; then
        meson setup "$folder" "$@" >/dev/null || { cat "$folder/meson-logs/meson-log.txt"; return 1; }
    elif (($#)); then
        meson configure "$folder" "$@" >/dev/null
    fi
    if [[ -t 1 ]]; then ninja -C "$folder" "$target"; else ninja --quiet -C "$folder" "$target"; fi
}

build() {
    install "${BUILD_PACKAGES[@]}"
    compile build all
}

show() {
    printf '\n$ %s\n' "$1"
    bash -c "$1"
}

demo() {
    build
    install_rustc
    build/verdictfs unmount mnt 2>/dev/null || true
    if ! show 'build/verdictfs mount fixtures/rust mnt'; then
        show 'build/verdictfs check fixtures/rust' || (($? == 1))
        return
    fi
    show 'cat mnt/.verdict/summary'
    show 'ls mnt/basics/hello.rs'
    show 'cat mnt/.verdict/failing'
    show 'head -n 20 mnt/differences/use_after_move.rs/diff'
    cat <<'END'

The mount is still there. Next:

  jq . mnt/basics/hello.rs/oracle.json       the program as rustc sees it
  $EDITOR fixtures/rust/basics/hello.rs      change it, then...
  cat mnt/basics/hello.rs/diff               ...see whether the two still agree
  cat mnt/basics/hello.rs/.verdict/why       what ran, and why
  build/verdictfs unmount mnt                when you are done
END
}

sources() { find include src tests -name "$1" -print0; }

check_layout() { sources '*.[ch]' | xargs -0 clang-format --dry-run -Werror; }

check_tidiness() {
    sources '*.c' | xargs -0 -n 8 -P "$(nproc)" clang-tidy -p build --quiet 2>&1 |
        { grep -v 'warnings\? generated\.$' || true; }
}

check_scripts() { shellcheck x .ci/run src/base/embed.sh tests/install-languages \
    packaging/{from-help,make-deb,man-page} fixtures/compile/generate; }

check_types() {
    find src tests -name '*.py' ! -path 'tests/e2e/*' ! -name conftest.py -print0 |
        xargs -0 -r "$PYTHON" -m mypy --strict --cache-dir build/mypy
}

passed=0 failed=0 skipped=0

step() {
    say "$1"
    shift
    if "$@"; then ((++passed)); else ((++failed)); fi
}

count() { grep -o "<testsuite .*" "$1" | grep -om1 " $2=\"[0-9]*\"" | head -n 1 | tr -dc 0-9; }

run_tests() {
    local folder=$1 report=$1/report.xml status=0 bad
    shift
    say "Testing $folder"
    rm -f "$report"
    VERDICTFS_BUILD=$folder "$PYTHON" -m pytest -q -rs -n "$(($(nproc) + 1))" \
        --junitxml "$report" "$@" || status=$?
    [[ -f $report ]] || { ((++failed)); return; }
    bad=$(($(count "$report" failures) + $(count "$report" errors)))
    skipped=$((skipped + $(count "$report" skipped)))
    passed=$((passed + $(count "$report" tests) - $(count "$report" skipped) - bad))
    failed=$((failed + (status && !bad ? 1 : bad)))
}

test_all() {
    if [[ ${1-} == --all-languages ]]; then
        shift
        tests/install-languages build-languages
        export PATH=$PATH:$PWD/build-languages/bin VERDICTFS_ALL_LANGUAGES=1
    fi
    install "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
    install_rustc
    step "Building, with warnings as errors" compile build everything -Dwerror=true
    step "Building with ASan and UBSan" compile build-sanitized everything -Dwerror=true \
        -Db_sanitize=address,undefined -Doptimization=1 -Dc_args=-fno-sanitize-recover=all
    if ((failed == 0)); then
        step clang-format check_layout
        step clang-tidy check_tidiness
        step shellcheck check_scripts
        step mypy check_types
        run_tests build "$@"
        run_tests build-sanitized -m "not once" "$@"
    fi
    printf '\n%d passed, %d failed, %d skipped\n' "$passed" "$failed" "$skipped"
    ((failed == 0))
}

bench() {
    install "${BUILD_PACKAGES[@]}" "${BENCH_PACKAGES[@]}"
    install_rustc
    compile build everything
    "$PYTHON" tests/bench/bench.py "$@"
}

package() {
    install "${BUILD_PACKAGES[@]}" dpkg-dev git xz-utils
    compile build-package all --prefix=/usr --buildtype=release -Dfuse=enabled -Dman=enabled
    # An unpacked tarball has no history to make another from.
    [[ ! -e .git ]] || meson dist -C build-package --no-tests --allow-dirty
    packaging/make-deb build-package build-package/meson-dist
    ls build-package/meson-dist/*
}

case ${1-} in
package) package ;;
bench) bench "${@:2}" ;;
demo) demo ;;
build) build ;;
test) test_all "${@:2}" ;;
format) install clang-format && sources '*.[ch]' | xargs -0 clang-format -i ;;
help | --help | -h) usage ;;
*) usage >&2 && exit 2 ;;
esac
