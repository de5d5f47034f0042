# Sourced by run: puts the tools on PATH, and defines start_postgres and stop_postgres.

lint_version=2.15.0
cache=${XDG_CACHE_HOME:-$HOME/.cache}/storetools-ci
export PATH=$cache/bin:$cache/node/bin:$PATH

postgres_bin() { ls -d /usr/lib/postgresql/*/bin 2>/dev/null | sort -V | tail -n 1; }

missing=()
command -v chromium >/dev/null || missing+=(chromium)
command -v curl >/dev/null || missing+=(curl)
[[ -x $(postgres_bin)/initdb ]] || missing+=(postgresql)
[[ -x /usr/sbin/pgbouncer ]] || missing+=(pgbouncer)
if ((${#missing[@]} > 0)); then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >/dev/null
fi

if [[ $(golangci-lint version 2>/dev/null) != *"$lint_version"* ]]; then
	GOBIN=$cache/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$lint_version"
fi

[[ -x $cache/bin/stripe-mock ]] || GOBIN=$cache/bin go install github.com/stripe/stripe-mock@v0.208.0

if ! node -e 'process.exit(parseInt(process.versions.node) < 24 ? 1 : 0)' 2>/dev/null; then
	micromamba create -q -y -p "$cache/node" -c conda-forge nodejs=24
fi
hash -r

# PostgreSQL refuses to run as root.
as_postgres() {
	if ((EUID == 0)); then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}

free_port() {
	node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { process.stdout.write(`${s.address().port}`); s.close() })'
}

# start_postgres also starts PgBouncer in front of it, in transaction mode.
start_postgres() {
	local port pooled
	port=$(free_port)
	postgres_dir=$(as_postgres mktemp -d -p /tmp)
	as_postgres "$(postgres_bin)/initdb" -D "$postgres_dir/data" -U postgres -A trust >/dev/null
	as_postgres "$(postgres_bin)/pg_ctl" -D "$postgres_dir/data" -l "$postgres_dir/log" -w -s start \
		-o "-h 127.0.0.1 -p $port -k $postgres_dir -c max_connections=300"
	export STORETOOLS_POSTGRES="postgres://postgres@127.0.0.1:$port/postgres?sslmode=disable"

	pooled=$(free_port)
	as_postgres tee "$postgres_dir/pgbouncer.ini" >/dev/null <<-END
		[databases]
		postgres = host=127.0.0.1 port=$port user=postgres
		[pgbouncer]
		listen_addr = 127.0.0.1
		listen_port = $pooled
		unix_socket_dir =
		auth_type = any
		pool_mode = transaction
		default_pool_size = 6
		logfile = $postgres_dir/pgbouncer.log
		pidfile = $postgres_dir/pgbouncer.pid
	END
	as_postgres /usr/sbin/pgbouncer -d -q "$postgres_dir/pgbouncer.ini"
	export STORETOOLS_PGBOUNCER="postgres://postgres@127.0.0.1:$pooled/postgres?sslmode=disable"
}

stop_postgres() {
	[[ -n ${postgres_dir:-} ]] || return 0
	kill "$(cat "$postgres_dir/pgbouncer.pid")" || true
	as_postgres "$(postgres_bin)/pg_ctl" -D "$postgres_dir/data" -m immediate -s stop || true
	rm -rf "$postgres_dir"
}
