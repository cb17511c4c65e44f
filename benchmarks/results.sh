#!/bin/sh
# Makes the runs in docs/results.md, and publishes them as results.db. The thread counts are part of
# the recipe, since they change the order of sums and so the trained model.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
export FACTBENCH_DB="$scratch/runs.db"
echo "The runs, with their text, are kept in $FACTBENCH_DB" >&2

OMP_NUM_THREADS=2 factbench run --system fa_cvae --dataset mnli --seed 1

OMP_NUM_THREADS=1 xargs -L 1 -P 2 factbench run <<'RUNS'
--system fa_cvae --dataset mnli --seed 2
--system fa_cvae --dataset mnli --seed 3
--system cvae --dataset mnli --seed 1
--system cvae --dataset mnli --seed 2
--system cvae --dataset mnli --seed 3
--system fa_cvae --dataset mnli --seed 2 --set reward=cross-encoder/nli-MiniLM2-L6-H768
--system copy --dataset mnli
--system gold --dataset mnli
--system fa_cvae --dataset snli --seed 1
--system cvae --dataset snli --seed 1
--system cvae_ge --dataset snli --seed 1
--system cvae_gr --dataset snli --seed 1
--system as2s --dataset snli --seed 1
--system copy --dataset snli
--system gold --dataset snli
RUNS

factbench export --without-text --force --out results.db
