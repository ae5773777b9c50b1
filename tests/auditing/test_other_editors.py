"""Staff's housekeeping does not make a stranger's purchase the owner's."""

from tests.support.bot import codes
from tests.support.story import APPROVED, sheet


def test_a_strangers_purchase_that_staff_respell_can_still_be_taken_back(audit_history):
    def findings(*edits):
        history = [
            (f"2024-0{month}-01", user, sheet(f"player=Alice|sorcery={paths}") + APPROVED)
            for month, (user, paths) in enumerate([("Staffer", "Fire"), *edits], 1)
        ]
        return codes(audit_history({"Osk": history})["Osk"])

    added, respelt = ("Bob", "Fire, Erth"), ("Staffer", "Fire, Earth")
    assert findings(added, respelt) == ["changed-by-other"]
    assert findings(added, respelt, ("Alice", "Fire")) == []
    assert findings(added, ("Alice", "Fire, Earth")) == []
    assert findings(added, ("Staffer", "Fire")) == []
