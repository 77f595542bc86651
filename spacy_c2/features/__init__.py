"""From a conversation to the tensors that the any-cast network reads and learns from."""
