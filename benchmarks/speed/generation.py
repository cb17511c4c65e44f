"""`hf` against lm-eval, as whole processes that also score their outputs by BLEU."""

import json
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.harness import FACTBENCH, Result, Side, apart, command

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PREMISES = 200
#: A run hands a system this many inputs at a time.
BATCH = 64
LEAST_SHARE_EQUAL = 0.98


def generation() -> Result:
    lm_eval = shutil.which(os.environ.get("LM_EVAL", "lm_eval"))
    if not lm_eval:
        raise SystemExit("lm-eval is not installed. Use `make bench`, or name its command in LM_EVAL.")
    with TemporaryDirectory() as name:
        folder, db = Path(name), Path(name, "runs.db")
        apart(_write_task, folder)
        call = f"run --system hf --set model={MODEL} --dataset mnli --limit {PREMISES} --samples 1"
        call += " --set batch_tokens=1000000 --metric bleu --device cpu"
        ours = apart(command, [FACTBENCH, *call.split(), "--db", db])
        call = f"--model hf --model_args pretrained={MODEL},dtype=float32 --apply_chat_template --device cpu"
        call += f" --tasks premises --batch_size {BATCH} --log_samples"
        paths = ["--include_path", folder, "--output_path", folder / "out"]
        peer = apart(command, [lm_eval, *call.split(), *paths])
        shown = json.loads(apart(command, [FACTBENCH, "show", "last", "--format", "json", "--db", db]).answer)
        logged = map(json.loads, next(folder.glob("out/*/samples_*.jsonl")).read_bytes().splitlines())
    theirs = {row["doc"]["source"]: row["filtered_resps"][0].strip() for row in logged}
    equal = sum(example["outputs"][0] == theirs[example["source"]] for example in shown["examples"])
    remark = f"{equal} of {len(theirs)} outputs are equal"
    return Result(
        f"`hf`, {PREMISES} MNLI premises", ours, peer, 1.5, equal >= LEAST_SHARE_EQUAL * PREMISES, remark
    )


def _write_task(side: Side, folder: Path) -> None:
    """It also downloads the model, so that neither side's time includes that."""
    from benchmarks.speed.materials import mnli
    from factbench.nn import Pretrained
    from factbench_lm.prompts import SOURCE, TASKS

    Pretrained(MODEL).load("AutoModelForCausalLM", "cpu")
    template, max_tokens = TASKS["entailment"]
    rows = [
        {"source": e.source, "reference": e.references[0]} for e in mnli().select(None, PREMISES).examples
    ]
    (folder / "premises.jsonl").write_text("\n".join(map(json.dumps, rows)))
    task = {
        "task": "premises",
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": {"test": str(folder / "premises.jsonl")}},
        "test_split": "test",
        "output_type": "generate_until",
        "doc_to_text": template.replace(SOURCE, "{{source}}"),
        "doc_to_target": "reference",
        "generation_kwargs": {"until": [], "do_sample": False, "max_gen_toks": max_tokens},
        "metric_list": [{"metric": "bleu"}],
    }
    (folder / "premises.yaml").write_text(json.dumps(task))  # JSON is YAML too
