"""From labelled corpora to examples, and how they are varied and scheduled."""
