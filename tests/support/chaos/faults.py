"""Deals faults to the bot's requests, and lets people edit between its read and its write."""

import json
from collections import Counter

from tests.support.chaos.process import TIMED_OUT
from tests.support.proxy import FAULTS, after_the_wiki_acted, status

_ON_AN_EDIT, _ON_A_READ, _RACE = 0.85, 0.4, 0.25
"""The chances of a fault, and of someone's edit just before the bot's."""
_WEIGHTS = {"kill": 0.03, "kill after acting": 0.1, "expired login": 0.1}
"""The faults that end a run or cost several requests are rarer than the rest, which have weight 1."""


class Faults:
    """A rule for the proxy. Each kind comes once before any comes twice, so even a short run meets all."""

    def __init__(self, random, wanted, kill, race):
        self._random, self._wanted, self._race = random, wanted, race

        def killed(exchange):
            kill()
            exchange.hang_up()

        rare = {"kill": killed, "kill after acting": after_the_wiki_acted(killed), "missing text": self._lose}
        silence = status(TIMED_OUT)
        common = FAULTS | {"timeout": silence, "timeout after acting": after_the_wiki_acted(silence)}
        self.kinds = common | rare
        self.dealt, self.on_edits, self.races = Counter(), 0, 0
        self.is_calm = False

    @property
    def are_left(self):
        return self.dealt.total() < self._wanted

    def __call__(self, exchange):
        if self.is_calm or not self.are_left:
            return
        if exchange.is_edit and self._random.random() < _RACE:
            self._race(exchange)
            self.races += 1
        if self._random.random() >= (_ON_AN_EDIT if exchange.is_edit else _ON_A_READ):
            return
        due = sorted(self.kinds.keys() - self.dealt.keys() or self.kinds)
        if fitting := [kind for kind in due if _fits(kind, exchange)]:
            [kind] = self._random.choices(fitting, [_WEIGHTS.get(kind, 1) for kind in fitting])
            self.dealt[kind] += 1
            self.on_edits += exchange.is_edit
            if self.kinds[kind](exchange) is False:
                self.dealt -= Counter([kind])

    def _lose(self, exchange):
        """Answer as a wiki does whose storage fails for one revision. False if the reply holds no text."""
        slots = []

        def change(body):
            reply = json.loads(body)
            for page in reply.get("query", {}).get("pages", ()):
                slots.extend(each["slots"] for each in page.get("revisions", ()) if "slots" in each)
            if slots:
                self._random.choice(slots)["main"] = {"textmissing": True}
            return json.dumps(reply).encode()

        exchange.pass_on(change)
        return bool(slots)


def _fits(kind, exchange):
    if kind == "missing text":
        return "content" in exchange.form.get("rvprop", "")
    # A fault after acting differs from a plain one only if the request changes something.
    needs_edit = kind in ("stale token", "lost reply") or kind.endswith("after acting")
    return exchange.is_edit or not needs_edit
