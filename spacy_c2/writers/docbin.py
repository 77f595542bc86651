"""The Docs themselves, as one spaCy DocBin."""

from collections.abc import Iterator

from spacy.tokens import DocBin

from ..errors import C2Error
from . import Results

# The encoder's activations, which are many times the size of all the rest.
_ACTIVATIONS = ("._.", "trf_data", None, None)
_SOURCE = "c2_source"


def chunks(results: Results) -> Iterator[bytes]:
    docs = DocBin(store_user_data=True)
    for source, doc in results:
        # DocBin has no filter for user data, and copying the Doc would copy the activations.
        user_data = doc.user_data
        doc.user_data = {key: value for key, value in user_data.items() if key != _ACTIVATIONS}
        doc.user_data[_SOURCE] = source.encode("utf-8", "backslashreplace").decode()
        try:
            docs.add(doc)
        except TypeError as error:
            raise C2Error(
                f"The Doc of {source!r} has user data that a DocBin cannot hold ({error}). "
                "Keep to plain lists, dicts, strings and numbers."
            ) from error
        finally:
            doc.user_data = user_data
    yield docs.to_bytes()
