#!/usr/bin/env bash
# Usage: scripts/slurm-test.sh PROFILE [STUDY...]
#
# Starts a one-node Slurm, runs a profile through `sentbench slurm`, and
# checks that results.csv is that of a direct run. Needs root, and Debian's
# slurm-wlm, munge and iproute2. SENTBENCH names a binary; by default one is built.
# A profile of real data needs SENTBENCH_MIRROR.
#
# The cluster has its own configuration and key, and lives in namespaces of its
# own: its only network is loopback, and its daemons end with this script.
set -euo pipefail
PATH=$PATH:/usr/sbin

fail() {
	echo "slurm-test: $*" >&2
	exit 1
}

profile=${1:?usage: $0 PROFILE [STUDY...]}
if [[ -z ${SLURM_TEST_DIR:-} ]]; then
	((EUID == 0)) || fail "needs root"
	for program in munged slurmctld slurmd sbatch ip; do
		command -v "$program" >/dev/null || fail "needs $program: apt-get install slurm-wlm munge iproute2"
	done
	SLURM_TEST_DIR=$(mktemp -d)
	trap 'rm -rf "$SLURM_TEST_DIR"' EXIT
	if [[ -z ${SENTBENCH:-} ]]; then
		SENTBENCH=$SLURM_TEST_DIR/sentbench
		go build -C "$(dirname "$0")/.." -o "$SENTBENCH" ./cmd/sentbench
	fi
	SENTBENCH=$(realpath "$SENTBENCH")
	if [[ ${SENTBENCH_MIRROR:-} ]]; then SENTBENCH_MIRROR=$(realpath "$SENTBENCH_MIRROR"); fi
	export SLURM_TEST_DIR SENTBENCH SENTBENCH_OFFLINE=1
	unshare --net --uts --pid --mount-proc --kill-child "$BASH" "$0" "$@"
	exit
fi

shift
work=$SLURM_TEST_DIR
cd "$work"
chmod 755 . # munged insists
trap '(($? == 0)) || tail -n 8 "$work"/*.log "$work"/*/jobs/*.log >&2' EXIT
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # getaddrinfo wants an address besides 127.0.0.1

mkdir state spool
export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=sentbench
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=3 RealMemory=16000
PartitionName=test Nodes=node Default=YES State=UP
CONF

wait_until() {
	local seconds=$1 what=$2
	for ((tries = 0; tries < 5 * seconds; tries++)); do
		if "$what"; then return; fi
		sleep 0.2
	done
	fail "gave up waiting for $what"
}
munge_up() { [[ -S munge.socket ]]; }
node_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
queue_empty() { [[ -z $(squeue --noheader) ]]; }

mungekey --create --keyfile="$work/munge.key"
munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
	--pid-file="$work/munge.pid" --seed-file="$work/munge.seed" 2>munged.log &
wait_until 10 munge_up
slurmctld -D &>slurmctld.log &
slurmd -D -N node &>slurmd.log &
wait_until 60 node_idle

# The folder's name checks the quoting.
mkdir "it's \$HOME 50%"
cd "it's \$HOME 50%"
SENTBENCH_CACHE=$PWD/cache "$SENTBENCH" slurm "$@" --profile "$profile" --out results --dir jobs --shards 3 --cores 1
jobs/submit.sh
wait_until 900 queue_empty
completed=$(scontrol --oneliner show jobs | grep -c JobState=COMPLETED || true)
((completed == 7)) || fail "$completed of 7 jobs completed"
grep -q 'computed 1 step,' jobs/report-*.log || fail "the arrays left more than the report to the last job"

SENTBENCH_CACHE=$work/direct-cache "$SENTBENCH" run "$@" --profile "$profile" --out "$work/direct" &>"$work/direct.log"
cmp results/results.csv "$work/direct/results.csv" || fail "results.csv differs from a direct run's"
grep -o 'computed [0-9]* step[s]*' jobs/*.log
echo "slurm-test: $(wc -l <results/results.csv) lines of results, the same as a direct run's: $(sha256sum <results/results.csv)"
