title: "spacy-c2"
description: >-
  Trains a transformer and a listening c2_coref_linker. Set a variable after the project's
  folder, as in `spacy project run train . --vars.steps 100`.

vars:
  gpu_id: -1
  config: "configs/default.cfg"
  # The train workflow: labelled files or folders, and the shipped weights to start from.
  train: "assets/train"
  dev: "assets/dev"
  start_from: "default"
  # Only checkpoints at multiples of eval_every can become model-best.
  steps: 30
  eval_every: 10
  rate: 0.00002
  # The other workflows. A corpus is "upstream", or a folder that holds a copy.
  friends: "upstream"
  gum: "upstream"
  talk: "upstream"
  seasons: "all"
  friends_steps: 1300
  friends_eval_every: 100
  # The rebuild workflow: its steps, of about 750 words each, and the conversations that default teaches.
  default_steps: 2000
  lessons: 1100
  medium_steps: 900
  fast_steps: 2600
  # The experiments. docs/experiments.md has the papers' own settings.
  seeds: "0,1,2"
  evaluations: 5
  # Dev documents to score during a run, or 0 for all.
  dev_limit: 0
  c2_rows: "full,recast,span-classifier,no-mlsa,no-linking,no-coreference,no-names,half-data,quarter-data"
  c2_encoder: "FacebookAI/roberta-base"
  c2_layers: "6,7,8"
  c2_frozen_layers: "all"
  c2_rate: 0.002
  c2_head_rate_scale: 1.0
  c2_steps: 2000
  spans_encoder: "FacebookAI/roberta-base"
  spans_upper: "7,8,9,10"
  spans_lower: "1,2,3,4,5,6"
  spans_steps: 1500
  spans_rows: "full,syntax,base,pointer"
  # A pipeline with a parser and word vectors, and CoNLL-2012's v4/data folder if you hold it.
  english: "en_core_web_md"
  ontonotes: "none"
  # The package command.
  name: "c2_custom"
  version: "0.0.1"

directories: ["corpus", "training", "metrics", "packages"]

workflows:
  train: [convert, fit, evaluate]
  friends: [friends-convert, friends-fit, friends-evaluate]
  rebuild: [friends-convert, rebuild-convert, rebuild-default, rebuild-lessons, rebuild-medium, rebuild-fast]
  c2-experiments: [friends-convert, c2-run]
  spans-experiments: [spans-convert, spans-run]

# No command lists deps or outputs, so none is skipped after an input has changed.
# On Windows, spaCy passes quotes on to the program, so quoted arguments go through unquoted.py.
commands:
  - name: convert
    help: "Turn the labelled conversations into DocBins"
    script:
      - "python scripts/unquoted.py -m spacy_c2 convert '${vars.train}' --output corpus/train.spacy"
      - "python scripts/unquoted.py -m spacy_c2 convert '${vars.dev}' --output corpus/dev.spacy"

  - name: fit
    help: "Train, and keep the best checkpoint in training/model-best"
    script:
      - >-
        python scripts/unquoted.py -m spacy train '${vars.config}' --output training --gpu-id ${vars.gpu_id}
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
        --initialize.components.c2_coref_linker.start_from ${vars.start_from}
        --training.max_steps ${vars.steps} --training.eval_frequency ${vars.eval_every}
        --training.optimizer.learn_rate.total_steps ${vars.steps}
        --training.optimizer.learn_rate.initial_rate ${vars.rate}

  - name: evaluate
    help: "Score training/model-best on the dev conversations, beside the rules"
    script:
      - >-
        python -m spacy_c2 evaluate corpus/dev.spacy --model training/model-best
        --output metrics/dev.json --gpu-id ${vars.gpu_id}

  - name: package
    help: "Build a wheel of training/model-best in packages/"
    script:
      - >-
        python -m spacy package training/model-best packages --name ${vars.name}
        --version ${vars.version} --build wheel --force

  - name: friends-convert
    help: "Fetch and verify the Friends corpus, and convert the chosen training seasons"
    script:
      - "python scripts/unquoted.py scripts/fetch.py friends '${vars.friends}' downloads/friends"
      - >-
        python scripts/unquoted.py -m spacy_c2 convert downloads/friends/trn.json --cast assets/friends-cast.txt
        --seasons '${vars.seasons}' --output corpus/mix/friends.spacy
      - >-
        python -m spacy_c2 convert downloads/friends/dev.json --cast assets/friends-cast.txt
        --output corpus/friends-dev.spacy
      - >-
        python -m spacy_c2 convert downloads/friends/tst.json --cast assets/friends-cast.txt
        --output corpus/friends-test.spacy

  - name: friends-fit
    help: "Train on Friends alone, from the bare encoder"
    script:
      - >-
        python scripts/unquoted.py -m spacy train '${vars.config}' --output training --gpu-id ${vars.gpu_id}
        --paths.train corpus/mix/friends.spacy --paths.dev corpus/friends-dev.spacy
        --training.max_steps ${vars.friends_steps}
        --training.eval_frequency ${vars.friends_eval_every}
        --training.optimizer.learn_rate.total_steps ${vars.friends_steps}

  - name: friends-evaluate
    help: "Score training/model-best on the Friends test scenes, beside the rules"
    script:
      - >-
        python -m spacy_c2 evaluate corpus/friends-test.spacy --model training/model-best
        --output metrics/friends-test.json --gpu-id ${vars.gpu_id}

  - name: rebuild-convert
    help: "Fetch, verify and convert the rest of the shipped models' training data"
    script:
      - "python scripts/fetch_start.py downloads/start"
      - "python scripts/unquoted.py scripts/fetch_talk.py '${vars.talk}' downloads/talk"
      - "python -m spacy_c2 convert downloads/talk/train.jsonl --output corpus/mix/talk.spacy"
      - "python -m spacy_c2 convert assets/conversations --output corpus/mix/written.spacy"
      - "python -m spacy_c2 convert assets/cases --output corpus/mix/cases.spacy"
      - "python -m spacy_c2 convert assets/held-out/colleagues-12.txt --output corpus/watch.spacy"

  # Training is quicker with less overlap between windows, and the export puts it back.
  - name: rebuild-default
    help: "Train the default model on from release 0.1's, and replace the shipped one with it"
    script:
      - >-
        python scripts/unquoted.py -m spacy train configs/default.cfg --output training/default --gpu-id ${vars.gpu_id}
        --paths.train corpus/mix --paths.dev corpus/watch.spacy
        --corpora.train.shares '{"talk": 0.7, "friends": 0.2, "written": 0.04, "cases": 0.06}'
        --corpora.train.real '["talk"]' --components.transformer.model.overlap 16
        --initialize.components.c2_coref_linker.start_from downloads/start/default.safetensors
        --training.max_steps ${vars.default_steps}
        --training.optimizer.learn_rate.total_steps ${vars.default_steps}
      - >-
        python scripts/unquoted.py scripts/export.py training/default/model-last default --rank 72
        --encoding '{"precision": "int8", "overlap": 48}'

  - name: rebuild-lessons
    help: "Keep what the default model makes of varied training conversations, for the smaller ones"
    script:
      - >-
        python scripts/unquoted.py scripts/teach.py corpus/mix corpus/lessons --count ${vars.lessons}
        --reader '{"shares": {"talk": 0.66, "friends": 0.24, "written": 0.04, "cases": 0.06},
        "real": ["talk"], "densest": 0.4, "seed": 1}'

  - name: rebuild-medium
    help: "Distil the default model into the medium one, and replace the shipped one with it"
    script:
      - >-
        python scripts/unquoted.py -m spacy train configs/medium.cfg --output training/medium --gpu-id ${vars.gpu_id}
        --paths.train corpus/mix --paths.dev corpus/watch.spacy --corpora.train.lessons corpus/lessons
        --corpora.train.shares '{"talk": 0.66, "friends": 0.24, "written": 0.04, "cases": 0.06}'
        --corpora.train.real '["talk"]' --components.transformer.model.overlap 16
        --initialize.components.c2_coref_linker.start_from downloads/start/medium.safetensors
        --initialize.components.c2_coref_linker.head_from default
        --training.max_steps ${vars.medium_steps}
        --training.optimizer.learn_rate.total_steps ${vars.medium_steps}
      - >-
        python scripts/unquoted.py scripts/export.py training/medium/model-last medium
        --encoding '{"precision": "int8", "overlap": 48}'

  - name: rebuild-fast
    help: "Distil the default model into the fast one, and replace the shipped one with it"
    script:
      - >-
        python scripts/unquoted.py -m spacy train configs/fast.cfg --output training/fast --gpu-id ${vars.gpu_id}
        --paths.train corpus/mix --paths.dev corpus/watch.spacy --corpora.train.lessons corpus/lessons
        --corpora.train.shares '{"talk": 0.66, "friends": 0.24, "written": 0.04, "cases": 0.06}'
        --corpora.train.real '["talk"]'
        --initialize.components.c2_coref_linker.start_from downloads/start/fast.safetensors
        --initialize.components.c2_coref_linker.head_from default
        --training.max_steps ${vars.fast_steps}
        --training.optimizer.learn_rate.total_steps ${vars.fast_steps}
      - >-
        python scripts/unquoted.py scripts/export.py training/fast/model-last fast
        --encoding '{"precision": "int8"}'

  - name: rebuild-naming
    help: "Train the model that names speakers, and replace its shipped weights"
    script:
      - "python scripts/unquoted.py scripts/fetch_talk.py '${vars.talk}' downloads/talk --whole"
      - "python scripts/naming/train.py downloads/talk/recordings.jsonl"

  - name: c2-run
    help: "Train the rows of the C2 paper's tables that are not done yet, and write metrics/c2*"
    script:
      - >-
        python scripts/unquoted.py scripts/experiments/c2.py corpus/mix/friends.spacy corpus/friends-dev.spacy
        corpus/friends-test.spacy --encoder '${vars.c2_encoder}' --steps ${vars.c2_steps}
        --rows '${vars.c2_rows}' --layers '${vars.c2_layers}'
        --frozen-layers ${vars.c2_frozen_layers} --rate ${vars.c2_rate}
        --head-rate-scale ${vars.c2_head_rate_scale} --seeds '${vars.seeds}'
        --evaluations ${vars.evaluations} --dev-limit ${vars.dev_limit} --gpu-id ${vars.gpu_id}

  - name: spans-convert
    help: "Fetch OntoGUM, or take OntoNotes in its place, and convert and parse it"
    script:
      - >-
        python scripts/unquoted.py scripts/convert_ontogum.py '${vars.gum}' corpus/spans --parser '${vars.english}'
        --ontonotes '${vars.ontonotes}'

  - name: spans-run
    help: "Train the eliminated-spans rows that are not done yet, and write metrics/spans*"
    script:
      - >-
        python scripts/unquoted.py scripts/experiments/spans.py corpus/spans --encoder '${vars.spans_encoder}'
        --upper '${vars.spans_upper}' --lower '${vars.spans_lower}' --vectors '${vars.english}'
        --rows '${vars.spans_rows}'
        --steps ${vars.spans_steps} --seeds '${vars.seeds}' --evaluations ${vars.evaluations}
        --dev-limit ${vars.dev_limit} --gpu-id ${vars.gpu_id}
