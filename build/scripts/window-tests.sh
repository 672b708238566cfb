#!/bin/sh
# Runs the window's tests for `make test`; the arguments are the `go test` command.
# They share the cores with the compiler, so up to three that fail get one more run, one at a time.
# A data race, a panic or a second failure still fails.
set -eu
log=$(mktemp)
trap 'rm -f "$log"' EXIT

"$@" >"$log" 2>&1 && status=0 || status=$?
cat "$log"
[ "$status" -ne 0 ] || exit 0

failed=$(sed -n 's/^--- FAIL: \([^ ]*\) .*/\1/p' "$log")
if [ -z "$failed" ] || [ "$(echo "$failed" | wc -l)" -gt 3 ] || grep -q -e 'DATA RACE' -e '^panic:' "$log"; then
	exit "$status"
fi
names=$(echo "$failed" | paste -s -d '|' -)
"$@" -parallel 1 -run "^($names)\$"
printf '\n*** FLAKY: these failed and then passed, so find out why: %s ***\n\n' "$names"
