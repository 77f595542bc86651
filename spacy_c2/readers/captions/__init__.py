"""WebVTT, SRT and their relatives."""
