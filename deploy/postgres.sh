#!/usr/bin/env bash
# A PostgreSQL on loopback, for trying nsx and for its tests. It needs Debian's or conda-forge's postgresql.
#   postgres.sh start DIR PORT [SETTING=VALUE...]   makes DIR if it is new, and prints the database's URL
#   postgres.sh stop DIR
set -euo pipefail

fail() { echo "$*" >&2; exit 1; }
case "${1:-} $#" in "start "[3-9] | "stop 2") ;; *) fail "usage: $0 start DIR PORT [SETTING=VALUE...] | stop DIR" ;; esac

# Debian keeps the server's programs off PATH.
for debian in /usr/lib/postgresql/*/bin; do PATH=$PATH:$debian; done
initdb=$(command -v initdb) ||
  fail "PostgreSQL is not installed; run 'apt-get install postgresql' or 'micromamba install -c conda-forge postgresql'"
bin=$(dirname "$(readlink -f "$initdb")")

mkdir -p "$2"
cd "$2"

# PostgreSQL refuses to run as root.
server() {
  if [ "$(id -u)" = 0 ]; then
    setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$bin/$1" --pgdata=data "${@:2}"
  else
    "$bin/$1" --pgdata=data "${@:2}"
  fi
}

if [ "$1" = stop ]; then
  server pg_ctl stop --silent --mode=fast
  exit
fi

if [ ! -d data ]; then
  [ -z "$(ls -A)" ] || fail "$2 holds other files; name a new folder"
  (umask 077 && od -An -N16 -tx1 /dev/urandom | tr -d ' \n' >password)
  if [ "$(id -u)" = 0 ]; then chown nobody . password; fi
  server initdb --username=nsx --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --no-locale >/dev/null
fi
options="-p $3 -c listen_addresses=127.0.0.1 -c unix_socket_directories="
for setting in "${@:4}"; do options+=" -c $setting"; done
server pg_ctl start --silent --wait --log=log -o "$options" >&2 || fail "$(tail -5 log)"
echo "postgres://nsx:$(cat password)@127.0.0.1:$3/postgres?sslmode=disable"
