#!/usr/bin/env bash
# Start a one-node SLURM cluster, run an experiment on it and on local cores, compare the results, and stop it.
#
# Needs Linux, gazelab with the slurm extra, and Debian's slurm-wlm, munge and iproute2. Run it as root.
# The cluster lives in a temporary folder and in namespaces of its own: its only network is loopback, it cannot
# meet a SLURM that is already installed, and none of its processes can outlive this script.
set -euo pipefail

if [[ ${1:-} != --inside ]]; then
    for program in munged slurmctld slurmd sbatch ip unshare; do
        command -v $program >/dev/null || { echo "$program is missing: apt install slurm-wlm munge iproute2" >&2; exit 2; }
    done
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    unshare --net --uts --pid --fork --kill-child --mount-proc bash "$0" --inside "$work"
    exit
fi

work=$2
python=${PYTHON:-python}
study=$(cd "$(dirname "$0")/../sample_sessions" && pwd)
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, glibc finds no IPv4 address for SLURM

export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=gazelab
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
echo CgroupPlugin=cgroup/v1 >"$work/cgroup.conf" # unused; version 2 would need systemd
chmod 755 "$work"
(umask 077 && head -c 128 /dev/urandom >"$work/munge.key")
munged --socket="$work/munge.socket" --key-file="$work/munge.key" --pid-file="$work/munge.pid" \
    --log-file="$work/munge.log" --seed-file="$work/munge.seed"
slurmctld -D >"$work/slurmctld.log" 2>&1 &
slurmd -D >"$work/slurmd.log" 2>&1 &
trap 'tail -n 20 "$work"/*.log >&2' ERR
timeout 60 bash -c 'until [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; do sleep 1; done'
echo "The cluster is up, and listens on: $(ss --no-header --listening --tcp --numeric | awk '{print $4}' | xargs)"

experiment=("$python" -m gazelab_ui experiment table5 --data "$study" --fold 0)
"${experiment[@]}" --slurm -o "$work/cluster"
"${experiment[@]}" --workers 2 -o "$work/local" >/dev/null

completed=$(scontrol --oneliner show job | grep -c JobState=COMPLET)
runs=$(find "$work/local/jobs" -name '*.parquet' | wc -l)
((completed == runs))
diff --recursive --exclude='*.pdf' "$work/cluster" "$work/local" # a PDF holds the time at which it was made
scontrol shutdown
echo "SLURM ran all $runs jobs. Their results, the tables and the plots equal the local ones, byte for byte."
