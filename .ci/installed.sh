#!/usr/bin/env bash
# Uses the committed module as a stranger would, from outside the checkout.
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
module=$(cd "$repo" && go list -m)
version=v0.0.1
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; chmod -R u+w "$work"; rm -rf "$work"' EXIT
fail() { echo "$1" >&2; exit 1; }

! grep -q '^replace' "$repo/go.mod" || fail "go.mod has a replace, which go install refuses"

# A proxy that holds one version: the module's zip, without the nested modules.
proxy=$work/proxy/$module/@v
mkdir -p "$proxy"
mapfile -t nested < <(git -C "$repo" ls-files '*/go.mod' | sed 's|^|:!|; s|/go.mod$||')
git -C "$repo" archive --format=zip --prefix="$module@$version/" -o "$proxy/$version.zip" HEAD -- . "${nested[@]}"
git -C "$repo" show HEAD:go.mod >"$proxy/$version.mod"
echo "{\"Version\":\"$version\"}" >"$proxy/$version.info"
echo "$version" >"$proxy/list"

# The made-up version stays out of the real module cache, which serves the dependencies.
GOPROXY=file://$work/proxy,file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)
export GOPROXY GOMODCACHE=$work/modules GONOSUMDB=$module
cd "$work"

# search starts an installed demo, and calls a tool.
search() {
	"$1/demo" -addr 127.0.0.1:0 -client-config "$1/config.json" >/dev/null &
	for _ in {1..300}; do [[ -f $1/config.json ]] || sleep 0.1; done
	curl -sS "$(node -p "require('$1/config.json').mcpServers.storefront.url")" \
		-H 'Content-Type: application/json' -H 'Accept: application/json, text/event-stream' \
		-d '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"browse_store","arguments":{"collection":"all"}}}' >"$1/result"
	kill $!
	grep -q '"variant_id"' "$1/result" || fail "the demo in $1 listed no products: $(cat "$1/result")"
}

GOBIN=$work/zip go install -trimpath "$module/examples/demo@$version"
search "$work/zip"
echo "the demo works when installed from a module zip"

git clone -q "$repo" "$work/clone"
git -C "$work/clone" tag v0.0.2
GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/clone.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
	GONOPROXY=$module GOBIN=$work/git go install -trimpath "$module/examples/demo@v0.0.2"
search "$work/git"
echo "the demo works when installed from a git URL"

mkdir app && cd app
go mod init example.com/app 2>/dev/null
{
	echo 'package main'
	printf "import _ \"$module/%s\"\n" tool tool/storefront backend/memory transport
	echo 'func main() {}'
} >main.go
go mod edit -require "$module@$version"
go build -mod=mod -trimpath -o app . 2>&1 | { grep -v '^go: ' || true; }
linked=$(go version -m app)
! grep -E 'sqlite|pgx|opentelemetry|chromedp|stripe|oidc' <<<"$linked" || fail "a minimal app links the modules above"
echo "a minimal app links no database driver, browser driver, or payment, sign-in or telemetry SDK"
