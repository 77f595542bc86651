"""The keys of doc.spans, and the labels of mentions."""

TURNS = "turns"
GIVEN_MENTIONS = "given_mentions"
MENTIONS = "mentions"
CLUSTER_PREFIX = "coref_clusters"
GENRE = "genre"  # in doc.user_data

PERSON, GROUP, GENERIC, UNKNOWN = "PERSON", "GROUP", "GENERIC", "UNKNOWN"
MENTION = "MENTION"  # any noun phrase, in general coreference
