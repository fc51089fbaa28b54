"""Makes up sides from file operations, and the trees of files that they work on.

A side starts in $H, a folder of its own, and also uses $T, below its temporary folder. Every path
and link ends in one of NAMES and holds at most one "..". So no folder or link can come to lie more
than one level above $H or $T, and no file more than two. Both lie two levels deep for that reason.
"""

import contextlib
import os
import stat
from pathlib import Path

NAMES = "abc"
START = "up/own"
MODES = [0o755, 0o755, 0o700, 0o644, 0o644, 0o600, 0o555, 0o444, 0o311, 0o200, 0]

# {p} and {q} are paths, {into} a path or a folder, {target} a link's text.
SHELL_READS = [
    "cat {p}",
    "cat {p}",
    "cat {p}/*",
    'read -r line <{p} && echo "$line"',
    "test -e {p}",
    "test -{test} {p}",
    "test -f {p} && stat -L -c %s {p}",
    "stat -c '%F %a' {p}",
    "readlink {p}",
    # Not coreutils' realpath, which never ends on a link from a to a/a.
    'real=$(cd -P {p} && pwd -P) && echo "${{real#"$TMPDIR"}}"',
    "ls {p}/",
    "ls",
    "echo */*",
    "find . -printf '%p %y %m\\n' | sort",
    "cmp -s {p} {q}",
    "./{name}",
    "cd {p}",
    "cd -P {p}",
    'cd "$H"',
    'cd "$T"',
]
SHELL_WRITES = [
    "echo {text} >{p}",
    "echo {text} >>{p}",
    "echo {text} 1<>{p}",
    "true >>{p}",
    "(set -C; echo {text} >{p})",
    "test -e {p} || echo {text} >{p}",
    "touch {p}",
    "truncate -s 7 {p}",
    "mkdir {p}",
    "mkdir -p {p}",
    "cp {p} {into}",
    "mv -f {p} {into}",
    "mv -fT {p} {q}",
    "ln {p} {into}",
    "ln -f {p} {q}",
    "ln -s {target} {into}",
    "ln -sfn {target} {p}",
    "chmod {mode} {p}",
    "chmod u+x {p}",
    "rm -f {p}",
    "rm -rf {p}",
    "rmdir {p}",
    "sed -i s/1/2/ {p}",
]
RAW_READS = [
    "open r {p}",
    "open r{lookup} {p}",
    "stat - {p}",
    "lstat - {p}",
    "access {access} {p}",
    "readlink - {p}",
    "realpath - {p}",
    "list - {p}",
    "list - .",
    "chdir - {p}",
    "at - {p}",
    "reread - -",
]
RAW_WRITES = [
    "open w{flags} {p}",
    "open rw{flags} {p}",
    "open rw{flags} {p}",
    "open rc {p}",
    "write - {text}",
    "open w{flags} {p} write - {text}",
    "open rw{flags} {p} write - {text}",
    "truncate 7 {p}",
    "mkdir - {p}",
    "rename {p} {q}",
    "noreplace {p} {q}",
    "exchange {p} {q}",
    "link {p} {q}",
    "symlink {target} {p}",
    "chmod {mode} {p}",
    "fchmod {mode} -",
    "utimes - {p}",
    "unlink - {p}",
    "rmdir - {p}",
]

# Makes one system call for each three arguments, and prints what it learns. The file opened last
# stays open, and `at` sets the folder from which relative paths start.
RAW_SOURCE = r"""
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int at = AT_FDCWD, file = -1;

static int show_contents(void) {
    char text[4096];
    ssize_t size = pread(file, text, sizeof text, 0);
    for (ssize_t i = 0; i < size; i++)
        putchar(text[i] < ' ' ? '|' : text[i]);
    return size;
}

static int open_file(const char *letters, const char *path) {
    const int bits[] = {['c'] = O_CREAT, ['x'] = O_EXCL, ['t'] = O_TRUNC, ['a'] = O_APPEND,
                        ['n'] = O_NOFOLLOW, ['d'] = O_DIRECTORY, ['p'] = O_PATH};
    int reads = strchr(letters, 'r') != NULL, flags = O_RDONLY;
    if (strchr(letters, 'w'))
        flags = reads ? O_RDWR : O_WRONLY;
    for (const char *letter = letters; *letter; letter++)
        flags |= bits[(int)*letter];
    close(file);
    file = openat(at, path, flags, 0644);
    if (file < 0)
        return -1;
    return reads ? show_contents() : 0;
}

static int show_status(const char *path, int flags) {
    struct stat status;
    if (fstatat(at, path, &status, flags))
        return -1;
    return printf("%o %ld", status.st_mode, S_ISDIR(status.st_mode) ? 0 : (long)status.st_size);
}

static int show_link(const char *path) {
    char target[4096];
    int size = readlinkat(at, path, target, sizeof target);
    return size < 0 ? -1 : printf("%.*s", size, target);
}

static int show_real_path(const char *path) {
    const char *real = realpath(path, NULL), *temporary = getenv("TMPDIR");
    if (!real)
        return -1;
    if (!strncmp(real, temporary, strlen(temporary)))
        real += strlen(temporary);
    return printf("%s", real);
}

static int show_folder(const char *path) {
    struct dirent **entries;
    int count = scandirat(at, path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++)
        printf("%s:%d ", entries[i]->d_name, entries[i]->d_type);
    return count;
}

static int start_at(const char *path) {
    int folder = openat(at, path, O_PATH | O_DIRECTORY);
    if (folder >= 0)
        at = folder;
    return folder;
}

static int call(const char *name, const char *x, const char *y) {
    int number = strtol(x, NULL, 8);
#define CALL(word, expression) if (!strcmp(name, word)) return expression
    CALL("open", open_file(x, y));
    CALL("reread", show_contents());
    CALL("stat", show_status(y, 0));
    CALL("lstat", show_status(y, AT_SYMLINK_NOFOLLOW));
    CALL("access", faccessat(at, y, number, 0));
    CALL("readlink", show_link(y));
    CALL("realpath", show_real_path(y));
    CALL("list", show_folder(y));
    CALL("chdir", chdir(y));
    CALL("at", start_at(y));
    CALL("write", dprintf(file, "%s\n", y));
    CALL("truncate", truncate(y, number));
    CALL("mkdir", mkdirat(at, y, 0755));
    CALL("rename", renameat(at, x, at, y));
    CALL("noreplace", renameat2(at, x, at, y, RENAME_NOREPLACE));
    CALL("exchange", renameat2(at, x, at, y, RENAME_EXCHANGE));
    CALL("link", linkat(at, x, at, y, 0));
    CALL("symlink", symlinkat(x, at, y));
    CALL("chmod", fchmodat(at, y, number, 0));
    CALL("fchmod", fchmod(file, number));
    CALL("utimes", utimensat(at, y, NULL, 0));
    CALL("unlink", unlinkat(at, y, 0));
    CALL("rmdir", unlinkat(at, y, AT_REMOVEDIR));
    abort();
}

int main(int argc, char **argv) {
    for (int i = 1; i + 2 < argc; i += 3) {
        printf("%s: ", argv[i]);
        puts(call(argv[i], argv[i + 1], argv[i + 2]) < 0 ? strerror(errno) : " ok");
    }
}
"""


def random_name(chance):
    return "/".join(chance.choices(NAMES, k=chance.choice([1, 1, 1, 1, 2, 2])))


def random_path(chance):
    start = chance.choice([""] * 10 + ['"$H"/', '"$H"/', '"$T"/', '"$T"/', "./", "../", "a/../"])
    return start + random_name(chance)


def random_target(chance, home):
    """Never into $T, whose path differs from run to run."""
    return chance.choice(["", "", "", "../", f"{home}/"]) + random_name(chance)


def random_contents(chance):
    """Harmless if a side runs it."""
    return "".join(f"echo {chance.randrange(3)}\n" for _ in range(chance.choice([0, 1, 1, 1, 2])))


def random_operation(chance, templates, paths):
    return chance.choice(templates).format(
        p=chance.choice(paths),
        q=chance.choice(paths),
        into=chance.choice([*paths, ".", '"$H"', '"$T"']),
        name=chance.choice(NAMES),
        target=random_target(chance, '"$H"'),
        text=f"'echo {chance.randrange(3)}'",
        mode=f"{chance.choice(MODES):o}",
        test=chance.choice("fdLsrwx"),
        access=chance.choice("0124"),
        lookup=chance.choice("ndp"),
        flags=chance.choice(["", "", "c", "c", "cx", "t", "ct", "a", "ca", "n"]),
    )


def random_script(chance, may_write):
    # Few paths, so that the operations of one side bear on each other.
    paths = [random_path(chance) for _ in range(3)]
    paths.append(f"{paths[0]}/{chance.choice(NAMES)}")
    is_raw = chance.random() < 0.5
    reads, writes = (RAW_READS, RAW_WRITES) if is_raw else (SHELL_READS, SHELL_WRITES)

    operations = []
    for _ in range(chance.randint(2, 10 if is_raw else 7)):
        is_write = may_write and chance.random() < 0.45
        operations.append(random_operation(chance, writes if is_write else reads, paths))
    operations.append(random_operation(chance, reads[:2], paths))

    if is_raw:
        return " \\\n    ".join(['"$RAW"', *operations]) + "\n"
    return "".join(f"{operation}; echo $?\n" for operation in operations)


def create(chance, path, home):
    kind = chance.choice(["file", "file", "file", "folder", "folder", "link"])
    if kind == "file":
        path.write_text(random_contents(chance))
    elif kind == "link":
        path.symlink_to(random_target(chance, home))
    else:
        path.mkdir()
        populate(chance, path, home, 0.4 if path.parent == home else 0.1)


def populate(chance, folder, home, density):
    for name in NAMES:
        if chance.random() < density:
            create(chance, folder / name, home)


def remove(path):
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    path.chmod(0o700)
    for child in path.iterdir():
        remove(child)
    path.rmdir()


def change(chance, root):
    """Changes one thing at or below the side's starting folder, and follows no link."""
    home = root / START
    tree = {root / name: entry for name, entry in save(root).items() if name.startswith(START)}
    folders = [path for path, entry in tree.items() if entry[0] == "folder"]
    files = [path for path, entry in tree.items() if entry[0] == "file"]
    links = [path for path, entry in tree.items() if entry[0] == "link"]
    anywhere = chance.choice(folders) / chance.choice(NAMES)
    kind = chance.choice(["edit", "edit", "chmod", "retarget", "twin", "delete", "new", "new"])

    # A side may have locked what we picked.
    with contextlib.suppress(PermissionError):
        if kind == "edit" and files:
            chance.choice(files).write_text(random_contents(chance))
        elif kind == "chmod" and files + folders[1:]:
            chance.choice(files + folders[1:]).chmod(chance.choice(MODES))
        elif kind == "retarget" and links:
            link = chance.choice(links)
            link.unlink()
            link.symlink_to(random_target(chance, home))
        elif kind == "twin" and files and not os.path.lexists(anywhere):
            os.link(chance.choice(files), anywhere)
        elif kind == "delete" and len(tree) > 1:
            remove(chance.choice(list(tree)[1:]))
        else:
            remove(anywhere)
            create(chance, anywhere, home)


def save(root):
    """Maps each name below `root` to what it is. A "twin" is a hard link to an earlier name."""
    tree = {}
    first_names = {}

    def visit(name):
        path = os.path.join(root, name)
        status = os.lstat(path)
        mode = stat.S_IMODE(status.st_mode)
        first_name = first_names.setdefault(status.st_ino, name)
        if first_name != name:
            tree[name] = "twin", first_name
            return
        if stat.S_ISLNK(status.st_mode):
            tree[name] = "link", os.readlink(path)
            return

        is_folder = stat.S_ISDIR(status.st_mode)
        is_locked = not os.access(path, os.R_OK | os.X_OK if is_folder else os.R_OK)
        if is_locked:
            os.chmod(path, 0o700)
        if is_folder:
            tree[name] = "folder", f"{mode:o}"
            for child in sorted(os.listdir(path)):
                visit(f"{name}/{child}")
        else:
            tree[name] = "file", f"{mode:o}", Path(path).read_bytes()
        if is_locked:
            os.chmod(path, mode)

    for name in sorted(os.listdir(root)):
        visit(name)
    return tree


def restore(root, tree):
    if save(root) == tree:
        return
    for child in root.iterdir():
        remove(child)

    for name, (kind, *details) in tree.items():
        if kind == "folder":
            (root / name).mkdir()
        elif kind == "file":
            (root / name).write_bytes(details[1])
        elif kind == "link":
            (root / name).symlink_to(details[0])
        else:
            os.link(root / details[0], root / name, follow_symlinks=False)

    for name, (kind, *details) in reversed(tree.items()):
        if kind in ("folder", "file"):
            (root / name).chmod(int(details[0], 8))
