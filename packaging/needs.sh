# shellcheck shell=bash disable=SC2034 # the lists are for ./x, which reads this file
# What ./x needs, how to tell that it is there, and how to get it.
#
# A need is THING, or THING=PACKAGES where the apt package has another name. A thing is a program,
# pkg-config:MODULE, header:FILE, python:MODULE, clang-runtime:NAME or file:PATH. On either side,
# `|` parts alternatives; packages that go together stand side by side.
# meson.build checks the versions.

BUILD_NEEDS=("${CC:-cc}=gcc" header:stdio.h=libc6-dev meson ninja=ninja-build
    'pkg-config=pkgconf|pkg-config' pkg-config:glib-2.0=libglib2.0-dev
    'pkg-config:msgpack-c|pkg-config:msgpack=libmsgpack-c-dev|libmsgpack-dev'
    pkg-config:libseccomp=libseccomp-dev pkg-config:libxxhash=libxxhash-dev
    pkg-config:libzstd=libzstd-dev)
MOUNT_NEEDS=(pkg-config:fuse3=libfuse3-dev fusermount3=fuse3)
PYTEST_NEEDS=(python:pytest=python3-pytest python:xdist=python3-pytest-xdist)
TEST_NEEDS=("${PYTEST_NEEDS[@]}" python:jsonschema=python3-jsonschema python:mypy=mypy
    chromium clang clang-format clang-tidy clang-runtime:ubsan_standalone=libclang-rt-dev
    'c++=g++' cvise dpkg-shlibdeps=dpkg-dev emacs=emacs-nox erlc=erlang-base fish gdb git jq
    'lldb-19|lldb-20|lldb-21=lldb-19 python3-lldb-19|lldb python3-lldb' 'lli=llvm llvm-runtime'
    'luac|luac5.4=lua5.4' node=nodejs parallel patch php=php-cli rclone ruby shellcheck strace tcc vim
    bc cmark gojq xmllint=libxml2-utils xz=xz-utils zsh)
BENCH_NEEDS=(diff=diffutils file:/usr/bin/time=time xz=xz-utils
    file:/usr/lib/llvm-14/build/utils/lit/lit.py=llvm-14-tools)
PACKAGE_NEEDS=(dpkg-shlibdeps=dpkg-dev git xz=xz-utils)

# The system's own sees the system's packages, whatever else is on PATH.
PYTHON=/usr/bin/python3
[[ -x $PYTHON ]] || ! command -v python3 >/dev/null || PYTHON=python3

has_one() {
    local name=${1#*:}
    case $1 in
    pkg-config:*) pkg-config --exists "$name" ;;
    header:*) ${CC:-cc} -E -include "$name" -x c /dev/null ;;
    python:*) "$PYTHON" -c "import $name" ;;
    clang-runtime:*) compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.$name*" ;;
    file:*) [[ -e $name ]] ;;
    rustc) rustc --version ;; # rustup's is there even without a toolchain
    *) command -v "${1%% *}" ;;
    esac
}

has() {
    local things thing
    IFS='|' read -ra things <<<"${1%=*}"
    for thing in "${things[@]}"; do
        has_one "$thing" &>/dev/null && return
    done
    return 1
}

lacking() {
    local need
    for need; do
        has "$need" || printf '%s\n' "$need"
    done
}

# Prints the first of a need's alternatives that apt has, a package a line.
apt_packages_for() {
    local choices choice packages
    IFS='|' read -ra choices <<<"${1##*=}"
    for choice in "${choices[@]}"; do
        IFS=' ' read -ra packages <<<"$choice"
        if [[ $(LC_ALL=C apt-cache policy "${packages[0]}") == *'Candidate: '[0-9]* ]]; then
            printf '%s\n' "${packages[@]}"
            return
        fi
    done
}

apt_install() {
    has apt-get || return 0
    local as_root=()
    if ((EUID != 0)); then
        has sudo || return 0
        as_root=(sudo)
    fi

    # One source that is down leaves the others of use.
    "${as_root[@]}" apt-get update -qq || true
    local need packages
    mapfile -t packages < <(for need; do apt_packages_for "$need"; done)
    ((${#packages[@]})) || return 0

    say "Installing ${packages[*]}"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${packages[@]}" >/dev/null
}

# require PURPOSE NEED...: installs what it can; names what is still missing, and then fails.
require() {
    local purpose=$1 missing need things
    shift
    mapfile -t missing < <(lacking "$@")
    ((${#missing[@]})) || return 0

    apt_install "${missing[@]}" || true
    mapfile -t missing < <(lacking "${missing[@]}")
    for need in "${missing[@]}"; do
        things=${need%=*}
        things=${things//|/ or }
        printf 'x: missing, and needed %s: %s\n' "$purpose" "$things" >&2
    done
    ((${#missing[@]} == 0))
}

# The same for what we can go on without.
want() { require "$@" || true; }

provide_build_needs() {
    local status=0
    require "to build" "${BUILD_NEEDS[@]}" || status=$?
    want "to mount" "${MOUNT_NEEDS[@]}"
    want "for man pages" lowdown
    return "$status"
}

provide_rustc() {
    if [[ -x ~/.cargo/bin/rustc ]] && ! command -v rustc >/dev/null; then
        PATH=$PATH:~/.cargo/bin
    fi
    # Where there is a `rustc-web`, it is far newer than `rustc`.
    want "for the Rust fixtures" 'rustc=rustc-web rust-web-src|rustc rust-src'
}
