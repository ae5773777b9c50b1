"""Brings a page's text into line with the bot's records, and answers the requests that are left over."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping

from wikibot.challenges.history import ChallengeHistory, with_checksum
from wikibot.challenges.records import ChallengeCall, ChallengeRecord, as_value, challenge_calls, key_of
from wikibot.challenges.scene import DAY, Adjudicator, Refused
from wikibot.mediawiki.edits import CannotSave, Change
from wikibot.model.page import Revision
from wikibot.wikitext.dialect import Dialect
from wikibot.wikitext.markup import display_text
from wikibot.wikitext.quoting import one_line
from wikibot.wikitext.scanner import blank_out, scan
from wikibot.words import counted, listed, shortened

_HEADING = re.compile(r"^=[^\n]+=[ \t]*$", re.MULTILINE)


class ScenePage:
    """A page's text with its challenges and its sections. Raises PastLimit if it cannot be read."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        self.text, self._dialect = text, dialect
        found = scan(text, dialect.tags)
        self.calls = challenge_calls(text, found, dialect)
        self._end = len(text) if found.open_comment is None else found.open_comment
        headings = list(_HEADING.finditer(blank_out(text, found.inert)))
        self._starts = [heading.start() for heading in headings]
        self._names = ["", *(shortened(one_line(display_text(h[0].strip("= \t"))), 100) for h in headings)]

    def section_of(self, call: ChallengeCall) -> str:
        return self._names[bisect(self._starts, call.call.start)]

    def is_settled(self, own: Iterable[ChallengeRecord], known: Mapping[str, ChallengeRecord]) -> bool:
        """Whether it shows exactly these records and needs no edit, so that its history can go unread."""
        shown = Counter(call.record for call in self.calls if call.record)
        others = (call for call in self.calls if not call.record)
        return shown == Counter(own) and not any(
            call.is_pending or (call.claims_answer and call.text != _unverified(call, known))
            for call in others
        )

    def rewritten(
        self, texts: Mapping[ChallengeCall, str], missing: list[ChallengeRecord], on_top: bool
    ) -> str:
        """The text with these calls replaced, and each missing record at the end of its section."""
        ends = dict(zip(self._names, [*self._starts, self._end], strict=True))
        edits = [(call.call.start, call.call.end, text) for call, text in texts.items()]
        for record in missing:
            at = 0 if on_top else ends.get(record.section, self._end)
            is_inside_call = any(call.call.start < at < call.call.end for call in self.calls)
            at = 0 if is_inside_call else at
            before = "\n" if at and self.text[at - 1] != "\n" else ""
            edits.append((at, at, f"{before}{record.text}\n"))
        pieces, position = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self.text[position:start], text]
            position = end
        return "".join([*pieces, self.text[position:]])


class SceneUpdate:
    """Works out the one edit that a page needs. Each call is, in this order of preference:

    1. The place of one of the page's records, because it has that record's id.
    2. The place of a record that has lost its id, because it makes the same request.
    3. A copy or a forgery, because it has an id or a result.
    4. A new request.
    """

    def __init__(
        self,
        page: ScenePage,
        history: ChallengeHistory,
        own: list[ChallengeRecord],
        adjudicator: Adjudicator,
    ) -> None:
        """`own` are the records that were answered on this page, or on a deleted one with its title."""
        self._page, self._history, self._adjudicator = page, history, adjudicator
        self._own = sorted(own, key=lambda record: record.order)
        self._places: dict[str, ChallengeCall] = {}
        self._marked: dict[ChallengeCall, str] = {}
        self._done: Counter[str] = Counter()

    def change(self) -> Change | None:
        self._place_by_id()
        absent = [record for record in self._own if record.id not in self._places]
        due = {record.id for record in absent if self._must_be_shown(record)}
        pending = self._place_by_request(absent, due)
        missing = [record for record in absent if record.id in due and record.id not in self._places]
        sections = self._adjudicator.sections
        sections |= {id: self._page.section_of(call) for id, call in self._places.items()}
        sections |= {record.id: record.section for record in missing}
        self._done["Put back"] = len(missing) + sum(
            call.arguments != self._adjudicator.known[id].arguments for id, call in self._places.items()
        )
        for call, asked in sorted(pending, key=lambda request: request[1].moment if request[1] else (0, 0)):
            self._answer(call, asked)
        self._mark_the_rest()
        return self._as_change([self._adjudicator.known[record.id] for record in missing])

    def _place_by_id(self) -> None:
        by_id: dict[str, list[ChallengeCall]] = {}
        for call in self._page.calls:
            by_id.setdefault(call.arguments.get("id", ""), []).append(call)
        for record in self._own:
            ranks = {
                call: (call.record != record, not call.record, self._page.section_of(call) != record.section)
                for call in by_id.get(record.id, ())
            }
            if ranks:
                self._places[record.id] = min(ranks, key=ranks.__getitem__)

    def _must_be_shown(self, record: ChallengeRecord) -> bool:
        """Staff and archiving bots may clear answers away, except any that they asked for within a day."""
        if record.id not in self._history.records:
            return False
        remover = self._history.remover(record)
        is_own_and_fresh = remover.user == record.by and remover.time - record.moment[0] < DAY
        context = self._adjudicator.context
        return is_own_and_fresh or not (context.staff.saved(remover) or remover.user in context.bots)

    def _place_by_request(
        self, absent: list[ChallengeRecord], due: set[str]
    ) -> list[tuple[ChallengeCall, Revision | None]]:
        """Returns the requests that are new, each with the revision that asked, if that is known."""
        unplaced: dict[str, list[ChallengeRecord]] = {}
        for record in sorted(absent, key=lambda record: record.id not in due):
            unplaced.setdefault(key_of(record.request), []).append(record)
        pending, seen = [], Counter[str]()
        for call in (call for call in self._page.calls if call.is_pending):
            seen[call.key] += 1
            askers = self._history.askers(call.key, seen[call.key])
            for record in unplaced.get(call.key, ()):
                if record.id in due or _is_same_asking(record, askers):
                    unplaced[call.key].remove(record)
                    self._places[record.id] = call
                    break
            else:
                # Whoever reverts to another person's request does not ask for it.
                pending.append((call, next((r for r in askers if r.user == askers[-1].user), None)))
        return pending

    def _answer(self, call: ChallengeCall, asked: Revision | None) -> None:
        try:
            if asked is None:
                raise Refused("The page's history does not show who asked.")
            self._places[self._adjudicator.answer(call.request, asked, self._page.section_of(call))] = call
            self._done["Answer"] += 1
        except Refused as reason:
            self._marked[call] = call.marked(refused=str(reason), checked=call.key)
            self._done["Refuse"] += 1

    def _mark_the_rest(self) -> None:
        placed = set(self._places.values())
        for call in self._page.calls:
            if call.claims_answer and call not in placed:
                self._marked[call] = _unverified(call, self._adjudicator.known)
                self._done["Mark as not mine"] += self._marked[call] != call.text

    def _as_change(self, missing: list[ChallengeRecord]) -> Change | None:
        records = {call: self._adjudicator.known[id] for id, call in self._places.items()}
        texts = {call: self._shown(record, call) for call, record in records.items() if call.record != record}
        texts |= {call: text for call, text in self._marked.items() if text != call.text}
        if not texts and not missing:
            return None
        dialect = self._adjudicator.context.vocabulary.dialect
        for on_top in (False, True):
            text = self._page.rewritten(texts, missing, on_top)
            # Later runs believe every record in this text, so it must hold the true ones and no other.
            shown = Counter(call.record for call in ScenePage(text, dialect).calls if call.record)
            if shown == Counter([*records.values(), *missing]):
                done = [f"{verb.lower()} {counted(n, 'challenge')}" for verb, n in self._done.items() if n]
                summary = with_checksum(listed(done).capitalize(), text)
                return Change(text, summary, removes="\n".join(call.text for call in texts))
        raise CannotSave("the markup around a challenge would hide its answer")

    def _shown(self, record: ChallengeRecord, call: ChallengeCall) -> str:
        """A record's text, followed by whatever a person wrote in the call that the record does not say."""
        versions = filter(None, (record, self._history.records.get(record.id)))
        ours = {*record.request, *(item for version in versions for item in version.arguments.items())}
        typed = [f"{name}: {value}" for name, value in call.request if (name, value) not in ours]
        if not call.claims_answer or not typed:
            return record.text + call.comments
        changes = as_value("; ".join(typed))
        return f"{record.text}{call.comments}<!-- Put back. It had been changed to {changes} -->"


def _is_same_asking(record: ChallengeRecord, askers: list[Revision]) -> bool:
    """Whether a request is that of a record which staff removed or deleted, and not a new one like it."""
    return not askers or any(abs(revision.time - record.moment[0]) < DAY for revision in askers)


def _unverified(call: ChallengeCall, known: Mapping[str, ChallengeRecord]) -> str:
    """The text of a call that looks answered, but is not the place of a record."""
    record = known.get(call.arguments.get("id", ""))
    arguments = {name: value for name, value in call.arguments.items() if name != "unverified"}
    return call.marked(unverified="copy" if record and record.arguments == arguments else "typed")
