#!/usr/bin/env bash
# Usage: one-node-slurm.sh COMMAND...
# Runs a command beside a Slurm of one node with a stand-in GPU. The daemons have a network and a
# process table of their own, so nothing can reach them and they end with the command. Needs root.
set -euo pipefail
if (($$ != 1)); then
    exec unshare --net --uts --pid --mount-proc --fork --kill-child "$0" "$@"
fi
hostname localhost
ip link set lo up
# getaddrinfo() gives Slurm no IPv4 address while 127.0.0.1 is the only one.
ip address add 127.0.0.2/8 dev lo

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MailProg=/bin/true
GresTypes=gpu
StateSaveLocation=$state
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=1 Gres=gpu:1
PartitionName=all Nodes=localhost Default=YES
EOF
echo "Name=gpu File=/dev/null" >"$state/gres.conf"
slurmctld -D &>slurmctld.log &
slurmd -D &>slurmd.log &
# shellcheck disable=SC2016
timeout 120 bash -c 'until [[ $(sinfo -h -o %t) == idle ]]; do sleep 0.2; done' ||
    { tail slurmctld.log slurmd.log && exit 99; }
timeout 600 "$@"
