#!/bin/bash
#SBATCH --array=1-8 --cpus-per-task=16 --time=12:00:00 --requeue
# The 8 is written out, since Slurm's count of tasks is 1 when `sbatch --array=3` repeats one.
ratecheck verify --budget deep --cache "$PWD/cache" ${SLURM_RESTART_COUNT:+--reuse} \
  --shard "$SLURM_ARRAY_TASK_ID/8" --out "shards/$SLURM_ARRAY_TASK_ID"
