"""The one worker, which starts at the first request."""

from collections.abc import Generator
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from .client import Installation, Worker

Result = TypeVar("Result")
Steps: TypeAlias = Generator[str, None, Result]
"""Long work, which pauses often to say where it is. Closing it cancels it, and tidies up."""

installation = Installation.read(Path(__file__).parent)
worker = Worker(installation)


def ask_worker(doing: str, kind: str, **fields: Any) -> Steps[dict[str, Any]]:
    """Ends with the reply."""
    job, answer = worker.send(kind, fields), {}
    try:
        while not job.is_done:
            if reply := job.poll(0.02):
                answer = reply.fields
            yield f"{doing}: {job.progress:.0%}"
    finally:
        job.cancel()
    return answer


def run_to_end(steps: Steps[Result]) -> Result:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result
