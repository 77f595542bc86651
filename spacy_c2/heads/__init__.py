"""Each head takes a conversation and its token vectors to losses, or to an answer."""
