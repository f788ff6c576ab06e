#!/bin/bash
#SBATCH --array=1-8 --cpus-per-task=16 --time=12:00:00 --requeue
ratecheck verify --budget deep --cache "$PWD/cache" \
  --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --out "shards/$SLURM_ARRAY_TASK_ID"
