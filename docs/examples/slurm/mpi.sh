#!/bin/bash
#SBATCH --nodes=4 --ntasks-per-node=1 --exclusive --time=12:00:00 --requeue
# A job that Slurm requeues goes on with the stored runs of any programs.
mpirun --map-by node --bind-to none ratecheck verify --budget deep --cache "$PWD/cache" --out deep \
  ${SLURM_RESTART_COUNT:+--reuse}
