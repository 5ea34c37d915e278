#!/usr/bin/env bash
# Usage: scripts/crash-test.sh PROFILE [SEED]
#
# Breaks runs of a profile with kill -9, a full disk and flipped bytes, and checks
# that the finished results.csv is always that of an unbroken run. It takes about
# six times as long as one run. Needs Linux, with root or user namespaces.
# SENTBENCH names a binary to test; by default one is built.
set -euo pipefail

profile=${1:?usage: $0 PROFILE [SEED]}
if [[ -z ${CRASH_TEST_MOUNTS:-} ]]; then
	CRASH_TEST_MOUNTS=private exec unshare --map-root-user --mount "$BASH" "$0" "$@"
fi
RANDOM=${2:-1}
kills=20

work=$(mktemp -d)
pid=
clean_up() {
	if [[ $pid ]]; then kill -9 "$pid" && wait "$pid"; fi 2>/dev/null || true
	umount "$work/small" 2>/dev/null || true
	rm -rf "$work"
}
trap clean_up EXIT
if [[ -z ${SENTBENCH:-} ]]; then
	SENTBENCH=$work/sentbench
	go build -C "$(dirname "$0")/.." -o "$SENTBENCH" ./cmd/sentbench
fi

fail() {
	tail -n 5 "$work/log" >&2
	echo "crash-test: $*" >&2
	exit 1
}
start() {
	"$SENTBENCH" run --profile "$profile" --out "$work/out" >/dev/null 2>"$work/log" &
	pid=$!
}
# finish waits for the run, and leaves its exit code in $code.
finish() {
	code=0
	wait "$pid" 2>/dev/null || code=$?
	pid=
}
same_results() { cmp -s "$work/unbroken.csv" "$work/out/results.csv" || fail "results.csv differs $1"; }
run_to_the_end() {
	rm -r "$work/out"
	start
	finish
	((code == 0)) || fail "exit $code $1"
	same_results "$1"
}
now() { date +%s%3N; }
entries() { find "$SENTBENCH_CACHE"/steps-v*/done -mindepth 1 -maxdepth 1 2>/dev/null || true; }

export SENTBENCH_CACHE=$work/cache
began=$(now)
start
finish
((code == 0)) || fail "the unbroken run failed"
milliseconds=$(($(now) - began))
steps=$(entries | wc -l)
cp "$work/out/results.csv" "$work/unbroken.csv"
echo "unbroken: $steps steps, $(wc -l <"$work/unbroken.csv") lines of results"

# Flip a byte in every entry, since the inputs of a sound one are never read:
# in its largest file or, for every third of a kind, in its record.
declare -A seen
while read -r kind key _; do
	entry=$(echo "$SENTBENCH_CACHE"/steps-v*/done/"$key")
	[[ -d $entry ]] || continue
	seen[$kind]=$((${seen[$kind]:-0} + 1))
	file=$(find "$entry/files" -type f -size +0 -printf '%s %p\n' | sort -n | tail -n 1 | cut -d ' ' -f 2-)
	if [[ -z $file ]] || ((${seen[$kind]} % 3 == 0)); then file=$entry/entry.json; fi
	at=$(((RANDOM * 32768 + RANDOM) % $(stat -c %s "$file")))
	byte=$(od -An -tu1 -j "$at" -N 1 "$file")
	printf %b "\\x$(printf %02x $((byte ^ 1)))" | dd of="$file" bs=1 seek="$at" conv=notrunc status=none
done < <("$SENTBENCH" cache list --steps)
run_to_the_end "after flipped bytes"
noticed=$(grep -c 'is damaged' "$work/log" || true)
((noticed == steps)) || fail "$noticed of $steps damaged entries were noticed"
echo "flipped bytes: all $steps noticed (${!seen[*]}); same results"

mkdir "$work/small"
mount -t tmpfs -o "size=$((3 * $(du -sk "$SENTBENCH_CACHE" | cut -f 1) + 262144))k" small "$work/small"
export SENTBENCH_CACHE=$work/small/cache
if [[ -d $work/cache/data ]]; then mkdir "$SENTBENCH_CACHE" && cp -r "$work/cache/data" "$SENTBENCH_CACHE"; fi
start
while kill -0 "$pid" 2>/dev/null && (($(entries | wc -l) < steps / 10)); do sleep 0.05; done
while kill -0 "$pid" 2>/dev/null; do
	cat /dev/zero >>"$work/small/filler" 2>/dev/null || sleep 0.05
done
finish
((code == 2)) && grep -q 'no space left\|of disk in' "$work/log" || fail "a full disk gave exit $code"
same_results "after a failed run"
rm "$work/small/filler"
run_to_the_end "after a full disk"
umount "$work/small"
echo "full disk: exit 2, earlier results kept; same results afterwards"

export SENTBENCH_CACHE=$work/cache
"$SENTBENCH" cache prune --all >/dev/null
for ((killed = 0; killed < kills; )); do
	start
	delay=$((RANDOM * milliseconds / 5 / 32768))
	sleep "$((delay / 1000)).$(printf %03d $((delay % 1000)))"
	kill -9 "$pid" 2>/dev/null || true
	finish
	same_results "after $killed kills"
	case $code in
	137) killed=$((killed + 1)) ;;
	0) "$SENTBENCH" cache prune --all >/dev/null ;; # it got to the end: begin again
	*) fail "exit $code after $killed kills" ;;
	esac
done
run_to_the_end "after $kills kills"
echo "kill -9 at $kills moments: same results"
