#!/bin/bash
# Builds roadmaps on all GPUs of one machine with GNU parallel, one shard a GPU. Takes the number
# of GPUs, then the arguments of `prm batch`:
#
#   config/parallel_gpus.sh 4 maps --out-dir roadmaps --nodes 5000
#
# Set PRM if the executable is not on the PATH.
set -eu

gpus=${1:?give the number of GPUs, then the arguments of prm batch}
shift
seq 0 $((gpus - 1)) | parallel --jobs "$gpus" --quote --tag --line-buffer \
  env 'CUDA_VISIBLE_DEVICES={}' "${PRM:-prm}" batch "$@" --shard "{}/$gpus" --resume
