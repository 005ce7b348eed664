#!/bin/bash
# Builds roadmaps on all GPUs of one machine with GNU parallel, one shard a GPU. Takes the number
# of GPUs, then the arguments of `prm batch`:
#
#   config/parallel_gpus.sh 4 maps --out-dir roadmaps --nodes 5000
#
# It takes the first GPUs of CUDA_VISIBLE_DEVICES, where that is set.
# Set PRM if the executable is not on the PATH.
set -eu

refuse() {
  echo "$0: $*" >&2
  exit 2
}

gpus=${1-}
[[ $gpus =~ ^[1-9][0-9]*$ ]] || refuse "give the number of GPUs, then the arguments of prm batch"
shift
mapfile -t shards < <(seq 0 $((gpus - 1)))
IFS=', ' read -ra devices <<<"${CUDA_VISIBLE_DEVICES-${shards[*]}}"
if ((${#devices[@]} == 0)); then
  devices=("") # All GPUs are hidden, and stay hidden from each shard.
elif ((${#devices[@]} < gpus)); then
  refuse "CUDA_VISIBLE_DEVICES=$CUDA_VISIBLE_DEVICES has fewer than $gpus GPUs; ask for fewer"
fi
exec parallel --jobs "$gpus" --quote --tagstring '{1}' --line-buffer --link \
  env 'CUDA_VISIBLE_DEVICES={2}' "${PRM:-prm}" batch "$@" --shard "{1}/$gpus" --resume \
  ::: "${shards[@]}" ::: "${devices[@]:0:gpus}"
