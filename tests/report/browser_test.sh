#!/bin/sh
# Opens the page of a counterexample in headless Chromium, with drive_page.js added to it.
set -eu
tenure=$1
browser=$(command -v chromium || command -v chromium-browser || command -v google-chrome) || {
  echo "skipped: Chromium is not installed"
  exit 77
}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

scenario="$folder/<img src=x onerror=alert(1)>.gc"
printf '# </script><img src=x onerror="window.ran = 1"> <!-- <script> {{data}} \377\376\n' >"$scenario"
cat >>"$scenario" <<'END'
policy textbook
t = new Object[1]
a = new byte[1K]
t[0] = a
hash t
gc minor
gc full
END

status=0
"$tenure" check "$scenario" --subject heap:hotspot-17 --html "$folder/page.html" || status=$?
[ "$status" -eq 1 ]
{
  echo '<script>'
  cat "$(dirname "$0")/drive_page.js"
  echo '</script>'
} >>"$folder/page.html"

set -- --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
  --disable-component-update --disable-sync --user-data-dir="$folder/profile"
[ "$(id -u)" -ne 0 ] || set -- "$@" --no-sandbox
"$browser" "$@" --dump-dom "file://$folder/page.html" >"$folder/dom.html" 2>"$folder/errors" ||
  cat "$folder/errors"
grep -a '^outcome: ' "$folder/dom.html"
grep -aq '^outcome: all hold$' "$folder/dom.html"
