#!/bin/sh
# Installs the programs that the tests run, from the system's packages; or, where it may not, says how and fails.
set -eu

missing=
for program in redis-server chromium npm caddy curl openssl git pgrep; do
    command -v "$program" >/dev/null || missing="$missing $program"
done
command -v firefox-esr >/dev/null || command -v firefox >/dev/null || missing="$missing firefox"
# Debian keeps PostgreSQL's server programs off the PATH.
command -v initdb >/dev/null || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || missing="$missing postgresql"
command -v pgbouncer >/dev/null || [ -x /usr/sbin/pgbouncer ] || missing="$missing pgbouncer"
[ -n "$missing" ] || exit 0

if command -v apt-get >/dev/null; then
    missing=$(echo "$missing" | sed 's/pgrep/procps/')
    # Debian's package is firefox-esr, and Ubuntu has only firefox.
    if grep -qs '^ID=debian' /etc/os-release || apt-cache show firefox-esr 2>/dev/null | grep -q '^Version'; then
        missing=$(echo "$missing" | sed 's/firefox/firefox-esr/')
    fi
    if [ "$(id -u)" = 0 ]; then
        as_root=
    elif sudo -n true 2>/dev/null; then
        as_root="sudo -n"
    else
        echo "The tests need more programs. Run: sudo apt-get update && sudo apt-get install$missing" >&2
        exit 1
    fi
    $as_root apt-get update -qq
    # shellcheck disable=SC2086 # a list of words
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing
    exit 0
fi

if command -v brew >/dev/null; then
    command="brew install$(echo "$missing" | sed 's/redis-server/redis/; s/npm/node/')"
elif command -v dnf >/dev/null; then
    command="sudo dnf install$(echo "$missing" | sed 's/redis-server/redis/; s/postgresql/postgresql-server/')"
elif command -v pacman >/dev/null; then
    command="sudo pacman -S$(echo "$missing" | sed 's/redis-server/valkey/')"
else
    command="your package manager, for$missing"
fi
echo "The tests need more programs on the PATH. Run: $command" >&2
exit 1
