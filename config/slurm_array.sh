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

# The array's highest index gives the count, so set PRM_SHARDS to run only some tasks again.
task=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=0-N}
shards=${PRM_SHARDS:-$((SLURM_ARRAY_TASK_MAX + 1))}
exec "${PRM:-prm}" batch "$@" --shard "$task/$shards" --resume
