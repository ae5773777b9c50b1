"""Scores adoption on a folder of labelled pages: `python -m tests.adoption.score FOLDER`.

The folder has a .wiki file for each page, with %2F for the slash of a subpage, and a labels.toml. That has
a table for each character's page, with `spent`, `earned` (if the page gives it), `retired` and `characters`.
A page with no `spent` has no single build.
"""

import sys
import tomllib
from collections import defaultdict
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from tests.support.adoption import proposals
from tests.support.export import export_xml

WRONG, RIGHT, HELD, MISSED = "approved with a wrong total", "right with no hand work", "held", "missed"
UNLABELLED = "of those right, keeps a total that the label does not give"
DAY = date(2024, 1, 24)
"""Each page is created and adopted on this day, so no time award comes into its total."""


def score(folder):
    """Return {outcome: {title: explanation}}."""
    labels = tomllib.loads((folder / "labels.toml").read_text(encoding="utf-8"))
    pages = {
        unquote(f.stem): [(str(DAY), "Alice", f.read_text(encoding="utf-8"))] for f in folder.glob("*.wiki")
    }
    with TemporaryDirectory() as temporary:
        (export := Path(temporary) / "export.xml").write_text(export_xml(pages), encoding="utf-8")
        found = proposals(export, pages=tuple(labels), staff=("Staffer",), as_of=DAY)
    outcomes = defaultdict(dict)
    for title, label in labels.items():
        proposal = found[title]
        outcome, explanation = _judge(proposal, label)
        outcomes[outcome][title] = explanation
        if outcome == RIGHT and proposal.kept is not None and "earned" not in label:
            outcomes[UNLABELLED][title] = (
                " ".join(r for r in proposal.remarks if "BP earned" in r) or proposal.kept
            )
    return outcomes


def _judge(proposal, label):
    if proposal.result == "held":
        return HELD, " ".join(unread.sentence for unread in proposal.unread) or proposal.reason
    if proposal.result != "adopt":
        has_no_build = "spent" not in label and label.get("characters", 1) == 1
        return RIGHT if has_no_build else MISSED, proposal.reason
    after = proposal.after
    got = {
        "spent": after.spent,
        "earned": after.earned,
        "retired": after.status == "retired",
        "characters": 1,
    }
    wanted = {"spent": None} | {key: label[key] for key in got if key in label}
    faults = [f"{key} {got[key]}, labelled {value}" for key, value in wanted.items() if got[key] != value]
    return WRONG if faults else RIGHT, "; ".join(faults)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not (Path(sys.argv[1]) / "labels.toml").is_file():
        sys.exit("Give a folder that has .wiki files and a labels.toml.")
    outcomes = score(Path(sys.argv[1]))
    for outcome in (WRONG, RIGHT, UNLABELLED, HELD, MISSED):
        print(f"{len(outcomes[outcome]):3} {outcome}")
        for title, explanation in outcomes[outcome].items() if outcome != RIGHT else ():
            print(f"      {title}: {explanation}")
    sys.exit(bool(outcomes[WRONG]))
