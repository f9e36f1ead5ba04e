"""check_transcript.py TRANSCRIPT ANSWERS: holds answers to what a kept transcript promises.

An answer may have gained members, its words for people may have changed, and the schema's lists may
have gained entries.
"""

import json
import sys
from pathlib import Path
from typing import Any

WORDING = {"message", "text", "fault"}


def keeps(old: Any, new: Any, may_grow: bool) -> bool:
    if type(old) is not type(new):
        return False
    if isinstance(old, dict):
        return all(
            key in new
            and (
                type(value) is type(new[key])
                if key in WORDING
                else keeps(value, new[key], may_grow)
            )
            for key, value in old.items()
        )
    if isinstance(old, list):
        rest = iter(new)
        return (may_grow or len(old) == len(new)) and all(
            any(keeps(item, other, may_grow) for other in rest) for item in old
        )
    return bool(old == new)


def main() -> None:
    transcript, answers = (Path(path).read_text("utf-8").splitlines() for path in sys.argv[1:])
    promised = [json.loads(line[2:]) for line in transcript if line.startswith("< ")]
    if not promised or len(promised) != len(answers):
        sys.exit(f"{len(answers)} answers came, not {len(promised)}")
    for old, new in zip(promised, answers):
        if not keeps(old, json.loads(new), may_grow="requests" in old):
            sys.exit(f"the transcript has\n{json.dumps(old)}\nbut the answer is\n{new}")


main()
