"""Staff's housekeeping does not make a stranger's purchase the owner's."""

from tests.support.bot import codes
from tests.support.story import APPROVED, sheet


def test_a_strangers_purchase_waits_until_the_owner_or_staff_write_another(audit_history):
    def findings(*edits):
        history = [
            (f"2024-0{month}-01", user, sheet(f"player=Alice|sorcery={paths}") + APPROVED)
            for month, (user, paths) in enumerate([("Staffer", "Fire"), *edits], 1)
        ]
        return codes(audit_history({"Osk": history})["Osk"])

    added = ("Bob", "Fire, Erth")
    assert (
        findings(added) == findings(added, ("Bob", "Fire"), ("Staffer", "Fire, Erth")) == ["changed-by-other"]
    )
    assert findings(added, ("Alice", "Fire, Earth")) == []
    assert findings(added, ("Staffer", "Fire")) == []
