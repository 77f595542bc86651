"""The registered architectures: a folder for each, over what they share."""
