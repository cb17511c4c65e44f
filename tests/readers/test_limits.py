"""What is past a stated limit is refused, by a process that has little memory."""

import gzip
import json
import resource
import subprocess
from pathlib import Path

import pytest

import factbench
from factbench import FactbenchError
from helpers import COMMAND, write_rows


@pytest.mark.parametrize("name", ["line.jsonl", "line.csv", "line.json.gz", "huge.jsonl"])
def test_an_endless_line_or_file_is_refused_under_a_cap_on_memory(name, monkeypatch):
    if name.endswith(".gz"):
        Path(name).write_bytes(gzip.compress(b"[" + b" " * 2**24) + gzip.compress(b" " * 2**24) * 20)
    else:
        with Path(name).open("wb") as file:
            file.truncate((5 if name.startswith("huge") else 3) << 30)  # sparse, so it takes no room
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    result = subprocess.run(
        [COMMAND, "inputs", "--dataset", name],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30)),
    )
    assert result.returncode == 1 and "over the limit" in result.stderr


@pytest.mark.parametrize(("levels", "fits"), [(100, True), (101, False), (100_000, False)])
def test_nesting(levels, fits):
    more = "[" * (levels - 1) + "]" * (levels - 1)
    Path("d.jsonl").write_text(f'{{"source": "[a]", "text": "a", "more": {more}}}')
    if fits:
        assert factbench.check_table("d.jsonl", judge="overlap")["rows"][0]["columns"]["more"] == json.loads(
            more
        )
    else:
        with pytest.raises(FactbenchError, match=r"line 1: .*100 levels"):
            factbench.inputs("d.jsonl")


@pytest.mark.parametrize("name", ["out.txt", "out.csv"])
def test_outputs_in_another_encoding_keep_texts_that_look_like_values(name, cli):
    texts = ["n/a", "null", "007", "Привет мир"]
    write_rows(Path("d.jsonl"), [{"source": text} for text in texts])
    Path(name).write_text("\r\n".join(["output"] * name.endswith("csv") + texts), encoding="utf-16")
    call = ["score", "--dataset", "d.jsonl", "--outputs", name, "--name", "mine", "--metric", "length"]
    assert "--encoding" in cli(*call, status=1).stderr
    cli(*call, "--encoding", "utf-16")
    run = factbench.show(1)
    assert [example["outputs"][0] for example in run["examples"]] == texts
    assert run["command"].endswith("--encoding utf-16")
