"""What the commands do: one file, a folder, an evaluation."""
