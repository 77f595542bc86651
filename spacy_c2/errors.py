"""What the package raises and warns with."""


class C2Error(ValueError):
    """A mistake that the user can put right. The message names the cause and the remedy."""


class C2Warning(UserWarning):
    """The work goes on, but the answer may not be what the user expects."""
