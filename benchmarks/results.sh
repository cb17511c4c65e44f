#!/bin/sh
# Makes the runs that results.db lacks, and rewrites it and docs/tables.md. It can be stopped and started again.
set -eu
cd "$(dirname "$0")/.."
export FACTBENCH_DB=results-with-text.db
factbench import results.db

# One thread a run is part of the recipe: the count changes the order of sums, and so the trained model.
for suite in ced verification-rl fa-cvae additions; do
    factbench sweep "benchmarks/$suite.toml" --threads 1 --workers "$(getconf _NPROCESSORS_ONLN)"
done

# Other authors' outputs, for a name that has no run yet.
score() {
    factbench show "$2" >/dev/null 2>&1 && return
    factbench score --dataset "$1" --name "$2" --outputs "${FACTBENCH_DATA:?}/$1/oracles/$3"
    [ "$1" != rotowire ] || factbench rescore "$2" --set judge.protocol=wiseman
}
score squad_qg du_2017 du2017_test_output.txt
score rotowire puduppully_ed_cc ed_cc.test.txt
score rotowire rebuffel_hierarchical hierarchical.test.txt
python -m benchmarks.ragtruth
python -m benchmarks.replaced
python -m benchmarks.publish
python -m benchmarks.results_page
