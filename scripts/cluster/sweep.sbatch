#!/usr/bin/env bash
#SBATCH --job-name=reducebench
#SBATCH --gres=gpu:1
#SBATCH --time=30
#SBATCH --output=reducebench-%A-%a.log
# Usage: sbatch --array=1-SHARDS sweep.sbatch FOLDER SHARDS [OPTION OF `reducebench run`...]
# Each task of the array measures one shard into FOLDER/shard-I.csv, unless that is there already.
# $REDUCEBENCH names the program, if it is not on PATH.
set -euo pipefail
shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array}
folder=${1:?name a folder for the shards}
shards=${2:?give the number of shards}
name=$folder/shard-$shard

if [[ -f $name.csv ]]; then
    echo "$name.csv is there already"
    exit
fi
mkdir -p "$folder"
# An earlier try's rows must not pass for those of a run that writes none.
rm -f -- "$name.partial"
status=0
"${REDUCEBENCH:-reducebench}" run --backend cuda "${@:3}" --shard "$shard/$shards" \
    -o "$name.partial" || status=$?
# Only a whole shard gets the name that `merge` is given. Status 1 is a finding.
if ((status <= 1)) && [[ -f $name.partial ]]; then
    mv "$name.partial" "$name.csv"
fi
exit "$status"
