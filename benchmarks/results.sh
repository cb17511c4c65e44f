#!/bin/sh
# Makes the runs in docs/results*.md, and publishes them as results.db. The thread counts are part of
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
--system gold --dataset rotowire
--system template --dataset rotowire
--system ced --dataset squad_qg --preset standard
--system ced --dataset squad_qg
--system ced_control --dataset squad_qg
--system copy --dataset squad_qg
--system ced --dataset dailydialog --preset standard
--system copy --dataset dailydialog
--system mtl_cvae --dataset mnli --limit 200 --metric factual,copy_rate,self_bleu2,rougeL,length
--system fa_cvae --dataset mnli --limit 200 --metric factual,copy_rate,self_bleu2,rougeL,length --preset standard --set backbone=google/flan-t5-small
RUNS

OMP_NUM_THREADS=2 factbench run --system verify_rl --dataset rotowire

OMP_NUM_THREADS=1 xargs -L 1 -P 2 factbench run --dataset rotowire <<'RUNS'
--system seq2seq_copy
--system verify_rl --set tracking=true
--system verify_rl --set tracking=true --preset standard
RUNS

OMP_NUM_THREADS=1 xargs -L 1 factbench run --dataset mnli --limit 100 --samples 1 \
    --metric factual,factual_lift,copy_rate,rougeL,length <<'RUNS'
--system hf --set model=google/flan-t5-base
--system hf --set model=HuggingFaceTB/SmolLM2-360M-Instruct
--system chatprotect --set model=google/flan-t5-base --set analyser=nli --set analyser_model=cross-encoder/nli-MiniLM2-L6-H768
--system fa_cvae
--system fa_cvae --rerank nli --set rerank.model=cross-encoder/nli-MiniLM2-L6-H768
--system copy
--system gold
RUNS

factbench export --without-text --force --out results.db
