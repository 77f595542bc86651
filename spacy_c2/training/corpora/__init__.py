"""Labelled corpora: from their own formats to DocBins, and from those to training examples."""
