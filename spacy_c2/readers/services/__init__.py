"""The JSON of speech recognisers and of Slack. Each module has `fits` and `read`."""
