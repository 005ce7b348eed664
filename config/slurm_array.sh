#!/bin/bash
# Builds roadmaps as a Slurm job array, one shard a task. Takes the arguments of `prm batch`:
#
#   sbatch --array=0-7 --gpus=1 config/slurm_array.sh maps --out-dir roadmaps --nodes 5000
#
# Slurm shows each task only its own GPU. A task that is requeued or submitted again keeps the
# roadmaps that it has finished. Set PRM if the executable is not on the PATH.
#
#SBATCH --job-name=prm
#SBATCH --output=prm-%A-%a.log
#SBATCH --requeue
set -eu

task=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=0-N}
span=$((SLURM_ARRAY_TASK_MAX - ${SLURM_ARRAY_TASK_MIN:-0} + 1))
if [[ -z ${PRM_SHARDS-} && ${SLURM_ARRAY_TASK_COUNT:-$span} != "$span" ]]; then
  echo "$0: the array has gaps, so maps would be left out; give one range, such as --array=0-7," \
    "or set PRM_SHARDS to the first run's number of tasks to run only some again" >&2
  exit 2
fi
# Any range of N tasks has each remainder once, and a task that runs again gets the same one.
shards=${PRM_SHARDS:-$span}
exec "${PRM:-prm}" batch "$@" --shard "$((task % shards))/$shards" --resume
