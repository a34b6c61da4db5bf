#!/usr/bin/env bash
# Starts a team's gateway on this machine: PostgreSQL, the sample company with its sign-in,
# two replicas and a round-robin proxy. Ctrl-C stops them and removes all that they stored.
#   local.sh [GATEWAY FLAG...]
# It needs Go, curl, and Debian's or conda-forge's postgresql. It takes $PORT (8780) and the four ports after it.
set -euo pipefail
cd "$(dirname "$0")/.."

port=${PORT:-8780}
public=http://127.0.0.1:$port
dir=$(mktemp -d)
database=$(mktemp -d)
pids=()

stop() {
  trap '' INT TERM
  if [ ${#pids[@]} -gt 0 ]; then kill "${pids[@]}" 2>/dev/null || true; fi
  wait
  if [ -f "$database/data/postmaster.pid" ]; then bash deploy/postgres.sh stop "$database"; fi
  rm -rf "$dir" "$database"
}
trap stop EXIT
trap 'exit 0' INT TERM

# start NAME CHECK COMMAND... runs a command in the background, and waits until the function CHECK succeeds.
start() {
  "${@:3}" >"$dir/$1.log" 2>&1 &
  pids+=($!)
  for _ in $(seq 300); do
    sleep 0.2
    kill -0 $! 2>/dev/null || break
    if "$2"; then return; fi
  done
  echo "$1 did not start:" >&2
  cat "$dir/$1.log" >&2
  exit 1
}
sample_url() { grep -o -m1 'http://[^ ]*/services/mcp[^ ]*' "$dir/sample.log" >"$dir/url"; }
is_ready() { curl --silent --fail --noproxy '*' --output /dev/null "http://$address/readyz"; }

go build -o "$dir" ./cmd/nsx ./tools/roundrobin
nsx=$dir/nsx
export NSX_KEYRING=off NSX_DATA_DIR=$dir/data NSX_KEY_FILE=$dir/keys
unset NSX_DATABASE_URL NSX_KEYS NSX_CLIENT_SECRET
"$nsx" keys new >"$NSX_KEY_FILE"
start sample sample_url "$nsx" demo serve --sign-in --listen "127.0.0.1:$((port + 3))"

NSX_DATABASE_URL=$(bash deploy/postgres.sh start "$database" $((port + 4)))
export NSX_DATABASE_URL
for replica in 1 2; do
  address=127.0.0.1:$((port + replica))
  # Each has a folder of its own, as on two machines. Person 1 is Cora.
  start "replica$replica" is_ready env NSX_DATA_DIR="$dir/replica$replica" \
    "$nsx" gateway --name netsuite --url "$(head -1 "$dir/url")" --listen "$address" --public-url "$public" --admin 1 "$@"
done
address=127.0.0.1:$port
start proxy is_ready "$dir/roundrobin" "$address" "127.0.0.1:$((port + 1))" "127.0.0.1:$((port + 2))"

declare -p NSX_DATABASE_URL NSX_KEY_FILE NSX_KEYRING NSX_DATA_DIR >"$dir/env"
echo "export PATH=$dir:\$PATH" >>"$dir/env"
cat <<END
Two replicas are running.
  For an MCP client:   $public/mcp
  Pages:               $public
  For admin commands:  source $dir/env; nsx audit verify
  Logs:                $dir/*.log
Ctrl-C stops everything.
END
wait
