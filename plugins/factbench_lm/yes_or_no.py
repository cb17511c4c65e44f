"""Reading a model's answer to a question of yes or no."""

import re

from factbench_lm.answers import Answer

_LABEL = r"(?:(?:the )?(?:final )?(?:answer|verdict)(?: is)?:? *)?"
# A word after it would make "No doubt" a no, and "Yes and no" a yes.
_OPENING = re.compile(rf"{_LABEL}(yes|no)(?:$|[.,;:!]| +[-–—(])")
_CLOSING = re.compile(rf"(?:^|[.!?,:] +|\b(?:answer|verdict) is:? +){_LABEL}(yes|no)[.!]?$")


def yes_or_no(answer: Answer) -> bool | None:
    """What the answer opens or closes with; `None` if that is neither or both, or if it was cut off."""
    lines = re.sub(r"[*_`#\"'“”]", "", answer.text.lower()).strip().splitlines()
    if answer.cut_off or not lines:
        return None
    found = {
        match[1] for match in (_OPENING.match(lines[0].strip()), _CLOSING.search(lines[-1].strip())) if match
    }
    return found == {"yes"} if len(found) == 1 else None
