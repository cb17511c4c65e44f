"""Makes the weights that the critic `grounded` ships with. docs/grounded.md has the commands.

The results go to plugins/factbench_grounded/weights/. The multilingual adapter learns from a fifth of the
English one's lessons. The regression is fitted on lessons that the adapter has not seen.

The labelled sets lie in FACTBENCH_DATA/faithfulness/NAME/SPLIT.jsonl.gz. A row has `source`, `text`, `label`
and `group`. Where they are known, it also has `question`, `spans` and `span_types`.
"""
