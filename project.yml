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
  litbank: "upstream"
  seasons: "all"
  friends_steps: 1300
  friends_eval_every: 100
  # The experiments. docs/experiments.md has the papers' own settings.
  seeds: "0,1,2"
  evaluations: 1
  # Dev documents to score during a run, or 0 for all.
  dev_limit: 10
  c2_encoder: "sentence-transformers/all-MiniLM-L6-v2"
  c2_frozen_layers: 2
  c2_rate: 0.00015
  c2_head_rate_scale: 2.0
  c2_steps: 700
  spans_encoder: "FacebookAI/roberta-base"
  spans_upper: "7,8,9,10,11,12"
  spans_lower: "1,2,3,4,5,6"
  spans_steps: 177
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
  rebuild:
    [friends-convert, rebuild-convert, rebuild-fit, rebuild-fast, rebuild-refine, rebuild-default]
  c2-experiments: [friends-convert, c2-run]
  spans-experiments: [spans-convert, spans-run]

# No command lists deps or outputs, so none is skipped after an input has changed.
commands:
  - name: convert
    help: "Turn the labelled conversations into DocBins"
    script:
      - "python -m spacy_c2 convert '${vars.train}' --output corpus/train.spacy"
      - "python -m spacy_c2 convert '${vars.dev}' --output corpus/dev.spacy"

  - name: fit
    help: "Train, and keep the best checkpoint in training/model-best"
    script:
      - >-
        python -m spacy train '${vars.config}' --output training --gpu-id ${vars.gpu_id}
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
      - "python scripts/fetch.py friends '${vars.friends}' downloads/friends"
      - >-
        python -m spacy_c2 convert downloads/friends/trn.json --cast assets/friends-cast.txt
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
        python -m spacy train '${vars.config}' --output training --gpu-id ${vars.gpu_id}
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
    help: "Fetch and convert the rest of the shipped model's training data"
    script:
      - "python scripts/fetch.py gum '${vars.gum}' downloads/gum"
      - "python scripts/fetch.py litbank '${vars.litbank}' downloads/litbank"
      - "python scripts/convert_gum.py downloads/gum corpus/mix/gum.spacy corpus"
      - "python -m spacy_c2 convert downloads/litbank --output corpus/mix/litbank.spacy"
      - "python -m spacy_c2 convert assets/conversations --output corpus/mix/written.spacy"

  - name: rebuild-fit
    help: "Train the medium model from the bare encoder, and replace the shipped one with it"
    script:
      - >-
        python -m spacy train configs/medium.cfg --gpu-id ${vars.gpu_id}
        --paths.train corpus/mix --paths.dev corpus/friends-dev.spacy
        --output training/first
        --corpora.train.shares '{"friends": 0.48, "written": 0.34, "gum": 0.09, "litbank": 0.09}'
      - "python scripts/export.py training/first/model-last medium"
      - >-
        python -m spacy train configs/medium.cfg --gpu-id ${vars.gpu_id}
        --paths.train corpus/mix --paths.dev corpus/friends-dev.spacy
        --output training/second --system.seed 1
        --corpora.train.shares '{"friends": 0.42, "written": 0.43, "gum": 0.12, "litbank": 0.03}'
        --initialize.components.c2_coref_linker.start_from medium
        --components.c2_coref_linker.head_rate_scale 3.0
        --training.max_steps 500 --training.eval_frequency 500
        --training.optimizer.learn_rate.total_steps 500
        --training.optimizer.learn_rate.initial_rate 0.00004
      - "python scripts/export.py training/second/model-last medium"

  - name: rebuild-fast
    help: "Train the fast model from that one's head, in two stages, and ship their mean"
    script:
      - >-
        python -m spacy train configs/fast.cfg --gpu-id ${vars.gpu_id}
        --paths.train corpus/mix --paths.dev corpus/friends-dev.spacy
        --output training/fast-first
        --corpora.train.shares '{"friends": 0.5, "written": 0.4, "gum": 0.07, "litbank": 0.03}'
      - "python scripts/export.py training/fast-first/model-last fast"
      - >-
        python -m spacy train configs/fast.cfg --gpu-id ${vars.gpu_id}
        --paths.train corpus/mix --paths.dev corpus/friends-dev.spacy
        --output training/fast-second --system.seed 3
        --corpora.train.shares '{"friends": 0.62, "written": 0.26, "gum": 0.1, "litbank": 0.02}'
        --initialize.components.c2_coref_linker.start_from fast
        --training.max_steps 550 --training.eval_frequency 550
        --training.optimizer.learn_rate.total_steps 550
        --training.optimizer.learn_rate.initial_rate 0.00007
      - >-
        python scripts/export.py training/fast-second/model-last fast
        --average-with training/fast-first/model-last
        --encoding '{"precision": "int8", "window": 160, "overlap": 12}'

  - name: rebuild-refine
    help: "Train the medium model on, in two more stages, and ship their mean"
    script:
      - >-
        python -m spacy train configs/medium.cfg --gpu-id ${vars.gpu_id}
        --paths.train corpus/mix --paths.dev corpus/friends-dev.spacy
        --output training/third --system.seed 2
        --corpora.train.shares '{"friends": 0.33, "written": 0.58, "gum": 0.07, "litbank": 0.02}'
        --initialize.components.c2_coref_linker.start_from medium
        --components.c2_coref_linker.head_rate_scale 4.0
        --training.max_steps 2100 --training.eval_frequency 2100
        --training.optimizer.learn_rate.total_steps 2100
        --training.optimizer.learn_rate.initial_rate 0.0001
      - "python scripts/export.py training/third/model-last medium"
      - >-
        python -m spacy train configs/medium.cfg --gpu-id ${vars.gpu_id}
        --paths.train corpus/mix --paths.dev corpus/friends-dev.spacy
        --output training/fourth --system.seed 3
        --corpora.train.shares '{"friends": 0.62, "written": 0.26, "gum": 0.1, "litbank": 0.02}'
        --initialize.components.c2_coref_linker.start_from medium
        --components.c2_coref_linker.head_rate_scale 3.0
        --training.max_steps 300 --training.eval_frequency 300
        --training.optimizer.learn_rate.total_steps 300
        --training.optimizer.learn_rate.initial_rate 0.00004
      - >-
        python scripts/export.py training/fourth/model-last medium
        --average-with training/third/model-last

  - name: rebuild-default
    help: "Move that model's head to roberta-base, and train the default model in two stages"
    script:
      - >-
        python -m spacy train configs/default.cfg --gpu-id ${vars.gpu_id}
        --paths.train corpus/mix --paths.dev corpus/friends-dev.spacy
        --output training/default-first
        --corpora.train.shares '{"friends": 0.42, "written": 0.46, "gum": 0.09, "litbank": 0.03}'
        --initialize.components.c2_coref_linker.start_from medium
        --components.transformer.model.window 320 --components.transformer.model.overlap 48
        --corpora.train.upper 0.0 --corpora.train.pronouns 0.0 --corpora.train.join 0.0
      - "python scripts/export.py training/default-first/model-last default --rank 32"
      - >-
        python -m spacy train configs/default.cfg --gpu-id ${vars.gpu_id}
        --paths.train corpus/mix --paths.dev corpus/friends-dev.spacy
        --output training/default-second --system.seed 1
        --corpora.train.shares '{"friends": 0.45, "written": 0.47, "gum": 0.07, "litbank": 0.01}'
        --initialize.components.c2_coref_linker.start_from default
        --components.c2_coref_linker.head_rate_scale 3.0
        --training.max_steps 1350 --training.eval_frequency 1350
        --training.optimizer.learn_rate.total_steps 1800
        --training.optimizer.learn_rate.initial_rate 0.0001
      - "python scripts/export.py training/default-second/model-last default --rank 64"

  - name: c2-run
    help: "Train the rows of the C2 paper's tables that are not done yet, and write metrics/c2*"
    script:
      - >-
        python scripts/experiments/c2.py corpus/mix/friends.spacy corpus/friends-dev.spacy
        corpus/friends-test.spacy --encoder '${vars.c2_encoder}' --steps ${vars.c2_steps}
        --frozen-layers ${vars.c2_frozen_layers} --rate ${vars.c2_rate}
        --head-rate-scale ${vars.c2_head_rate_scale} --seeds '${vars.seeds}'
        --evaluations ${vars.evaluations} --dev-limit ${vars.dev_limit} --gpu-id ${vars.gpu_id}

  - name: spans-convert
    help: "Fetch OntoGUM, or take OntoNotes in its place, and convert and parse it"
    script:
      - >-
        python scripts/convert_ontogum.py '${vars.gum}' corpus/spans --parser '${vars.english}'
        --ontonotes '${vars.ontonotes}'

  - name: spans-run
    help: "Train the eliminated-spans rows that are not done yet, and write metrics/spans*"
    script:
      - >-
        python scripts/experiments/spans.py corpus/spans --encoder '${vars.spans_encoder}'
        --upper '${vars.spans_upper}' --lower '${vars.spans_lower}' --vectors '${vars.english}'
        --steps ${vars.spans_steps} --seeds '${vars.seeds}' --evaluations ${vars.evaluations}
        --dev-limit ${vars.dev_limit} --gpu-id ${vars.gpu_id}
