#!/usr/bin/env bash
# Sets up, builds and runs verdictfs.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")"

# shellcheck source=packaging/needs.sh
. packaging/needs.sh

NEWEST_PACKAGES=(gcc clang glib libfuse3 msgpack-c libseccomp xxhash zstd meson pkg-config zlib
    expat)

usage() {
    cat <<'END'
Usage: ./x COMMAND

  demo            build, mount fixtures/rust on mnt/, and show what is there
  build           build the programs into build/
  test [ARG...]   lint, build and test, also under ASan and UBSan; ARGs go to pytest
                  (--all-languages, first, also installs and tries the large toolchains;
                  --whole-corpus checks all of the reference corpus, not a sample)
  newest          build with conda-forge's newest gcc, clang and libraries, with warnings as
                  errors, and run the unit tests; needs micromamba
  ci              test, then newest, then a comparison with another release of rustc
  bench [ROW...]  measure against peers (docs/speed.md); --help lists the rows
  package         make a release tarball and a .deb, in build-package/meson-dist/
  format          lay out the C code

Each installs what it lacks, if apt can, and names what is still missing.
END
}

say() { printf '\n== [%d:%02d] %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*"; }

# compile FOLDER TARGET [MESON OPTION...]
compile() {
    local folder=$1 target=$2
    shift 2
    if [[ ! -f $folder/build.ninja ]]; then
        local said
        said=$(meson setup "$folder" "$@") || { printf '%s\n' "$said" >&2; return 1; }
        grep WARNING <<<"$said" >&2 || true
    elif (($#)); then
        meson configure "$folder" "$@" >/dev/null
    fi
    if [[ -t 1 ]]; then ninja -C "$folder" "$target"; else ninja --quiet -C "$folder" "$target"; fi
}

build() {
    provide_build_needs
    compile build all
}

show() {
    printf '\n$ %s\n' "$1"
    bash -c "$1"
}

demo() {
    build
    provide_rustc
    build/verdictfs unmount mnt 2>/dev/null || true
    if ! show 'build/verdictfs mount fixtures/rust mnt'; then
        show 'build/verdictfs check fixtures/rust' || (($? == 1))
        return
    fi
    show 'cat mnt/.verdict/summary'
    show 'ls mnt/basics/hello.rs'
    show 'cat mnt/basics/hello.rs/.verdict/oracle.txt'
    show 'ls mnt/.verdict/by-status/differ/ mnt/.verdict/by-cause/*/'
    show 'head -n 6 mnt/differences/borrow_conflict.rs/.verdict/explain'
    show '(cd mnt/differences/borrow_conflict.rs/.verdict && grep . items/*/status)'
    show 'cat mnt/.verdict/score'
    cat <<'END'

The mount is still there. Next:

  jq . mnt/basics/hello.rs/oracle.json       the program as rustc sees it
  $EDITOR fixtures/rust/basics/hello.rs      change it, then...
  cat mnt/basics/hello.rs/diff               ...see whether the two still agree
  cat mnt/basics/hello.rs/.verdict/explain   ...and if not, where and how
  cat mnt/basics/hello.rs/.verdict/why       what ran, and why
  cat mnt/.verdict/by-cause/01-*/*/diff      the diffs of the best fix
  build/verdictfs unmount mnt                when you are done
END
}

# tests/formats holds what released versions were given, some of it broken on purpose.
sources() { find include src tests -name "$1" ! -path 'tests/formats/*' -print0; }

check_layout() { sources '*.[ch]' | xargs -0 clang-format --dry-run -Werror; }

check_tidiness() {
    sources '*.c' | xargs -0 -n 8 -P "$(nproc)" clang-tidy -p build --quiet 2>&1 |
        { grep -v 'warnings\? generated\.$' || true; }
}

check_scripts() { shellcheck -x x .ci/run src/base/embed.sh tests/install-languages \
    packaging/{from-help,make-deb,man-page,needs.sh} fixtures/compile/generate; }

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
    provide_build_needs
    want "for some tests" "${TEST_NEEDS[@]}"
    provide_rustc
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
}

# build_newest PREFIX COMPILER OPTIMIZATION
build_newest() (
    export PATH=$1/bin:$PATH CC=$2 PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$1/lib/pkgconfig:$1/share/pkgconfig
    "$CC" --version | sed -n 1p
    compile "build-newest/$2" everything -Dwerror=true -Dfuse=enabled -Ddebug=false -Doptimization="$3"
)

test_newest() {
    local prefix=${VERDICTFS_NEWEST:-$PWD/build-newest/env}
    if [[ ! -d $prefix/conda-meta ]] && ! has micromamba; then
        say "Skipping the newest compilers and libraries: micromamba is not on PATH"
        ((++skipped))
        return
    fi
    require "to run the unit tests" "${PYTEST_NEEDS[@]}"

    if [[ ! -x $prefix/bin/meson ]]; then
        step "Installing the newest compilers and libraries" micromamba create -qy -p "$prefix" \
            --override-channels -c conda-forge "${NEWEST_PACKAGES[@]}"
        [[ -x $prefix/bin/meson ]] || return 0
    fi

    # Many of gcc's warnings come from its optimizer; none of clang's do.
    local choice compiler failed_before
    for choice in gcc:2 clang:0; do
        compiler=${choice%:*} failed_before=$failed
        step "Building with the newest $compiler" build_newest "$prefix" "$compiler" "${choice#*:}"
        if ((failed == failed_before)); then
            run_tests "build-newest/$compiler" tests/e2e/test_units.py
        fi
    done
}

OTHER_RUSTC=1.96

# The oracle must print the same bytes with a second release of rustc.
test_other_rustc() {
    local prefix=$PWD/build-newest/rust-$OTHER_RUSTC
    if ! has micromamba; then
        say "Skipping rustc $OTHER_RUSTC: micromamba is not on PATH"
        ((++skipped))
        return
    fi

    # The oracle never links, so rustc needs none of the C toolchain that it would bring along.
    if [[ ! -x $prefix/bin/rustc ]]; then
        step "Installing rustc $OTHER_RUSTC" micromamba create -qy -p "$prefix" --no-deps \
            --override-channels -c conda-forge "rust=$OTHER_RUSTC" \
            "rust-std-$(uname -m)-unknown-linux-gnu=$OTHER_RUSTC"
        [[ -x $prefix/bin/rustc ]] || return 0
    fi
    VERDICTFS_TEST_RUSTCS=$prefix/bin/rustc run_tests build -k test_other_releases
}

sum_up() {
    printf '\n%d passed, %d failed, %d skipped\n' "$passed" "$failed" "$skipped"
    ((failed == 0))
}

bench() {
    provide_build_needs
    want "for some rows" "${BENCH_NEEDS[@]}"
    provide_rustc
    compile build everything
    "$PYTHON" tests/bench/bench.py "$@"
}

package() {
    provide_build_needs
    require "to make packages" "${PACKAGE_NEEDS[@]}"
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
test) test_all "${@:2}"; sum_up ;;
newest) test_newest; sum_up ;;
ci) test_all; test_newest; test_other_rustc; sum_up ;;
format) require "to format" clang-format && sources '*.[ch]' | xargs -0 clang-format -i ;;
help | --help | -h) usage ;;
*) usage >&2 && exit 2 ;;
esac
