#!/bin/sh
# embed.sh INPUT OUTPUT: writes C that defines the file's bytes, and a NUL, under its name in capitals.
set -eu
name=$(basename "$1" | tr -d '\n' | tr -c '[:alnum:]' _ | tr '[:lower:]' '[:upper:]')
{
    echo "const char ${name}[] = \"\""
    od -An -v -tx1 "$1" | sed 's/ /\\x/g; s/.*/"&"/'
    echo ";"
} >"$2"
