"""What passes between the job and its workers."""

import warnings
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from ...errors import C2Error, C2Warning

# A worker may be killed through no fault of its file, so a file gets a second one.
ATTEMPTS = 2
DIED_LOADING = "A worker died while it loaded the model. Free some memory, or use fewer --workers."


@dataclass(frozen=True)
class Task:
    path: Path
    source: str  # the path within the folder, which is what outputs call the file
    fingerprint: str


@dataclass(frozen=True)
class Outcome:
    task: Task
    output: bytes = b""
    error: str | None = None
    warnings: tuple[str, ...] = ()


Convert: TypeAlias = Callable[[Task], Outcome]
# Called once in each worker, with its number of threads. It must pickle.
Load: TypeAlias = Callable[[int], Convert]
# Gives one outcome a task, in any order, or raises C2Error if no task can succeed.
Engine: TypeAlias = Callable[[Load, Iterable[Task]], Generator[Outcome, None, None]]


def load_or_explain(load: Load, threads: int) -> Convert:
    try:
        return load(threads)
    except C2Error:
        raise
    except Exception as error:
        raise C2Error(f"The model cannot be loaded ({_describe(error)}). Check --model.") from None


def attempt(convert: Convert, task: Task) -> Outcome:
    """Whatever goes wrong here is blamed on this one file."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", C2Warning)
        try:
            outcome = convert(task)
        except C2Error as error:
            return Outcome(task, error=str(error))
        except Exception as error:
            return Outcome(task, error=f"Linking failed ({_describe(error)}). Please report this.")
    return replace(outcome, warnings=tuple(str(warning.message) for warning in caught))


def killed_its_workers(task: Task) -> Outcome:
    return Outcome(
        task,
        error=f"{ATTEMPTS} workers died on this file, perhaps for lack of memory. "
        "Split it, or use fewer --workers.",
    )


def _describe(error: Exception) -> str:
    return ": ".join([type(error).__name__, *str(error).strip().splitlines()[:1]])
