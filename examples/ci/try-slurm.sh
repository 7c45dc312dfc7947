#!/usr/bin/env bash
# Submits slurm-gate.sh to a real one-node Slurm, and checks what the shards did.
#
# Run it as root, on a Debian machine that is meant for tests: it installs Slurm's
# packages if they are missing, and leaves them. The cluster lives in a temporary
# folder and in namespaces of its own, which have no network but loopback, and all
# its processes end with the script. LSD may name a program that is built already.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)

fail() {
  echo "FAIL: $1" >&2
  exit 1
}

expect() { # WHAT FOUND WANTED
  [ "$2" = "$3" ] || fail "$1: found $2, expected $3"
  echo "ok: $1"
}

install_packages() {
  local program missing=
  for program in munged slurmctld slurmd sbatch jq ip ss; do
    command -v "$program" >/dev/null || missing=yes
  done
  [ -n "$missing" ] || return 0
  (
    if [ ! -e /usr/sbin/policy-rc.d ]; then # keep the packages from starting their services
      trap 'rm /usr/sbin/policy-rc.d' EXIT
      printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d
      chmod +x /usr/sbin/policy-rc.d
    fi
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends munge slurmctld slurmd slurm-client jq iproute2
  )
}

await() { # COMMAND...
  for _ in $(seq 300); do
    if "$@" 2>/dev/null; then return; fi
    sleep 0.2
  done
  tail -n 20 "$work"/*.log >&2
  fail "gave up waiting for: $*"
}

node_is_idle() { [ "$(sinfo --noheader --format=%T)" = idle ]; }

start_cluster() {
  hostname localhost # the daemons listen on the address of the host's name
  ip link set lo up
  ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, getaddrinfo takes IPv4 to be off
  mkdir "$work/state" "$work/spool"
  export SLURM_CONF=$work/slurm.conf
  cat >"$SLURM_CONF" <<CONF
ClusterName=try
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8
PartitionName=all Nodes=ALL Default=YES
CONF
  mungekey --create --keyfile "$work/munge.key"
  munged --foreground --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" >"$work/munged.log" 2>&1 &
  await test -S "$work/munge.socket"
  slurmctld -D >"$work/slurmctld.log" 2>&1 &
  slurmd -D >"$work/slurmd.log" 2>&1 &
  await node_is_idle
  expect "the cluster listens on 127.0.0.1 alone" "$(ss -Hltn | awk '{sub(/:[0-9]+$/, "", $4); print $4}' | sort -u)" 127.0.0.1
}

# submit waits for an array, and sets job and status. Each task's log is one JSON object.
submit() { # ARRAY ARGUMENT...
  status=0
  job=$(LSD_JSON=1 timeout 300 sbatch --wait --parsable --array="$1" --error=/dev/null "$here/slurm-gate.sh" "${@:2}") || status=$?
}

results() { jq --slurp --compact-output "$1" lsd-"$job"-*.log; }

tasks() { squeue --noheader --array --jobs="$job" --states="$1" | wc -l; }

try_gate() {
  "$LSD" init --quiet
  for seconds in 1 2 3 5 8 13 21 34; do
    "$LSD" run --quiet --duration "${seconds}s" -o "golden/$seconds.lsdt"
  done
  local all
  all=$(jq --null-input --compact-output '$ARGS.positional | sort' --args golden/*)

  submit 1-4 gate
  expect "a passing gate passes" "$status" 0
  expect "each of the 9 goldens is checked by exactly one shard" "$(results '[.[].traces[].path] | sort')" "$all"
  expect "every shard has work" "$(results 'map(.passed > 0)')" "[true,true,true,true]"
  expect "every shard leaves two reports" "$(find reports -name "gate-$job-*" | wc -l)" 8

  echo 30,1,0,, >>drive.csv # only the longest golden gets to 30 s
  submit 0-3 gate
  expect "a failing gate fails the job" "$status" 1
  expect "one task fails, and three complete" "$(tasks FAILED) $(tasks COMPLETED)" "1 3"
  expect "each golden is still checked once" "$(results '[.[].traces[].path] | sort')" "$all"
  expect "the failure is explained" "$(results '[.[].traces[] | select(.ok | not) | .path, .divergence.tick, .divergence.cause]')" '["golden/34.lsdt",1801,"inputs_changed"]'

  submit 1,3 gate
  expect "an array with gaps is refused" "$status" 2
}

try_replay() {
  "$LSD" run --quiet --duration 1h -o hour.lsdt
  submit 1-5 replay hour.lsdt
  expect "a sharded replay passes" "$status" 0
  expect "each of the ticks 0 to 216000 is checked by exactly one of 5 shards" \
    "$(results 'sort_by(.tick) | [length, ([.[] | range(.tick - .checked + 1; .tick + 1)] == [range(216001)])]')" "[5,true]"

  printf 'damage' | dd of=hour.lsdt bs=1 seek=$(($(stat --format=%s hour.lsdt) / 2)) conv=notrunc status=none
  submit 1-5 replay hour.lsdt
  expect "damage in the middle fails the job" "$status" 2
  expect "the middle shard alone finds it" "$(results 'map(.ok)')" "[true,true,false,true,true]"
}

if [ "${1:-}" = --inside ] && [ $$ = 1 ]; then # the first process of a namespace takes all others with it
  work=$2
  start_cluster
  mkdir "$work/project"
  cd "$work/project"
  try_gate
  try_replay
  exit
fi

[ "$(id -u)" = 0 ] || fail "run this as root"
install_packages
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work" # munged wants its socket within everyone's reach
if [ -z "${LSD:-}" ]; then
  LSD=$work/lsd
  go build -C "$here/../.." -o "$LSD" ./cmd/lsd
fi
LSD=$(realpath "$(command -v "$LSD")") unshare --net --uts --pid --mount-proc --kill-child "$here/try-slurm.sh" --inside "$work"
echo "all is well, and the cluster is gone"
