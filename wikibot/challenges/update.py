"""Brings a page's text into line with the bot's records, and answers the requests that are left over."""

from collections import Counter
from dataclasses import replace

from wikibot.challenges.history import ChallengeHistory, with_checksum
from wikibot.challenges.page import ScenePage, Section, unverified
from wikibot.challenges.records import (
    DAY,
    WAITING,
    WITHDRAWN,
    ChallengeCall,
    ChallengeRecord,
    as_value,
    key_of,
)
from wikibot.challenges.requests import Refused
from wikibot.challenges.scene import Adjudicator
from wikibot.mediawiki.edits import CannotSave, Change
from wikibot.model.page import Revision
from wikibot.words import counted, fold, listed


class SceneUpdate:
    """Works out the one edit that a page needs. Each call is, in this order of preference:

    1. The place of one of the page's records, because it has that record's id.
    2. The place of a record that has lost its id, because it makes the same request.
    3. A copy or a forgery, because it has an id or a result.
    4. A new request.
    """

    def __init__(
        self, page: ScenePage, history: ChallengeHistory, own: list[ChallengeRecord], adjudicator: Adjudicator
    ) -> None:
        """`own` are the records that were answered on this page, or on a deleted one with its title."""
        self._page, self._history, self._adjudicator = page, history, adjudicator
        self._known, self._dialect = adjudicator.known, adjudicator.context.vocabulary.dialect
        self._own = sorted(own, key=lambda record: record.order)
        self._places: dict[str, ChallengeCall] = {}
        self._added: dict[str, Section] = {}
        """The records that go to the end of a section, by id."""
        self._homes: dict[str, Section] = {}
        """The section of each scene that began on this page."""
        self._texts: dict[ChallengeCall, str] = {}
        """What becomes of the calls that are not the place of a record."""
        self._corrections: dict[str, list[Revision]] = {}
        self._done: Counter[str] = Counter()

    def change(self) -> Change | None:
        removes = self._take_corrections()
        self._place_by_id()
        absent = [record for record in self._own if record.id not in self._places]
        due = {record.id for record in absent if self._must_be_shown(record)}
        pending = self._place_by_request(absent, due)
        for record in sorted(self._own, key=lambda record: record.id not in self._places):
            if record.id in self._places or record.id in due:
                self._restore(record)
        for call, asked in sorted(pending, key=lambda request: request[1].moment if request[1] else (0, 0)):
            self._answer(call, asked)
        placed = set(self._places.values())
        for call in self._page.calls:
            if call.claims_answer and call not in placed:
                self._texts[call] = unverified(call, self._known)
                self._done["Mark as not mine"] += self._texts[call] != call.text
        return self._as_change(removes)

    def _take_corrections(self) -> list[str]:
        """Whoever changes or removes their own waiting challenge withdraws it, and asks whatever is left.

        The page is then read as if they had written the new request below the old one.
        """
        texts = {}
        for record in (r for r in self._own if r.result == WAITING and r.id in self._history.records):
            key = key_of(record.request)
            calls = [c for c in self._page.calls if c.arguments.get("id") == record.id]
            asked = [ScenePage(call.unanswered(), self._dialect).calls[0].key for call in calls]
            is_unchanged = key in (asked or (call.key for call in self._page.calls if call.is_pending))
            if is_unchanged or (revision := self._history.last_to_change(record)).user != record.by:
                continue
            self._known[record.id] = replace(record, result=WITHDRAWN)
            if calls:
                texts[calls[0]] = f"{record.text}\n{calls[0].unanswered()}"
                self._corrections[asked[0]] = [revision]
        if texts:
            self._page = ScenePage(self._page.rewritten(texts, {}), self._dialect)
        return [call.text for call in texts]

    def _place_by_id(self) -> None:
        by_id: dict[str, list[ChallengeCall]] = {}
        for call in self._page.calls:
            by_id.setdefault(call.arguments.get("id", ""), []).append(call)
        for record in self._own:
            home = self._page.section_called(record.section)
            ranks = {
                call: (call.record != record, not call.record, self._page.section_of(call) != home)
                for call in by_id.get(record.id, ())
            }
            if ranks:
                self._places[record.id] = min(ranks, key=ranks.__getitem__)

    def _must_be_shown(self, record: ChallengeRecord) -> bool:
        """Staff and archiving bots may clear answers away, except any that they asked for within a day."""
        if record.id not in self._history.records:
            return False
        remover = self._history.last_to_change(record)
        is_own_and_fresh = remover.user == record.by and remover.time - record.moment[0] < DAY
        context = self._adjudicator.context
        is_cleared = context.staff.saved(remover) or remover.user in context.bots
        return is_own_and_fresh or not is_cleared or self._known[record.id] != record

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
            askers = self._corrections.get(call.key) or self._history.askers(call.key, seen[call.key])
            for record in unplaced.get(call.key, ()):
                if record.id in due or _is_same_asking(record, askers):
                    unplaced[call.key].remove(record)
                    self._places[record.id] = call
                    break
            else:
                # Whoever reverts to another person's request does not ask for it.
                pending.append((call, next((r for r in askers if r.user == askers[-1].user), None)))
        return pending

    def _restore(self, record: ChallengeRecord) -> None:
        """Note where a record stands. One that is missing goes back to its scene, or under its heading."""
        if call := self._places.get(record.id):
            section: Section = self._page.section_of(call)
            is_as_saved = call.record in (record, self._history.records.get(record.id))
            self._done["Update" if is_as_saved else "Put back"] += call.record != self._known[record.id]
        else:
            section = self._homes.get(record.scene_key, self._page.section_called(record.section))
            self._added[record.id] = section
            self._done["Put back"] += 1
        if self._known.get(record.scene, record).page == record.page:
            self._homes.setdefault(record.scene_key, section)

    def _answer(self, call: ChallengeCall, asked: Revision | None) -> None:
        section = self._page.section_of(call)
        try:
            if asked is None:
                raise Refused("The page's history does not show who asked.")
            scene = self._scene_at(call, asked)
            record = self._adjudicator.answer(call.request, asked, self._page.name_of(section), scene)
        except Refused as reason:
            self._texts[call] = call.marked(refused=str(reason), checked=call.key)
            self._done["Refuse"] += 1
            return
        self._done["Answer"] += 1
        self._places[record.id] = call
        if record.scene == record.id:
            self._homes[record.scene] = section
        elif (home := self._homes.get(record.scene, section)) != section:
            # A link can add a request only at the end of the page, so the bot moves it to its scene.
            self._added[record.id] = home
            self._known[record.id] = replace(record, section=self._page.name_of(home))

    def _scene_at(self, call: ChallengeCall, asked: Revision) -> str:
        """The scene of the nearest record in the section. One from elsewhere counts only for its players."""
        section, start = self._page.section_of(call), call.call.start
        near = {
            id: (other.call.start > start, abs(other.call.start - start))
            for id, other in self._places.items()
            if self._page.section_of(other) == section
        }
        near |= {id: (True, len(self._page.text)) for id, to in self._added.items() if to == section}
        for scene in dict.fromkeys(self._known[id].scene_key for id in sorted(near, key=near.__getitem__)):
            players = {record.by for record in self._known.values() if record.scene_key == scene}
            if self._homes.get(scene) == section or asked.user in players:
                return scene
        return ""

    def _as_change(self, removes: list[str]) -> Change | None:
        texts = dict(self._texts)
        added: dict[Section, list[str]] = {}
        for id, section in self._added.items():
            added.setdefault(section, []).append(self._known[id].text)
        for id, call in self._places.items():
            if id in self._added:
                texts[call] = call.comments
            elif call.record != self._known[id]:
                texts[call] = self._shown(self._known[id], call)
        texts = {call: text for call, text in texts.items() if text != call.text}
        if not texts and not added:
            return None
        for on_top in (False, True):
            text = self._page.rewritten(texts, added, on_top)
            # Later runs believe every record in this text, so it must hold the true ones and no other.
            shown = Counter(call.record for call in ScenePage(text, self._dialect).calls if call.record)
            if shown == Counter(self._known[id] for id in self._places.keys() | self._added.keys()):
                done = [f"{verb.lower()} {counted(n, 'challenge')}" for verb, n in self._done.items() if n]
                summary = with_checksum(listed(done).capitalize(), text)
                return Change(text, summary, removes="\n".join([*removes, *(call.text for call in texts)]))
        raise CannotSave("the markup around a challenge would hide its answer")

    def _shown(self, record: ChallengeRecord, call: ChallengeCall) -> str:
        """A record's text, followed by whatever a person wrote in the call that the record does not say."""
        versions = filter(None, (record, self._history.records.get(record.id)))
        ours = {
            *record.request,
            *((fold(n), value) for version in versions for n, value in version.arguments.items()),
        }
        typed = [f"{name}: {value}" for name, value in call.request if (name, value) not in ours]
        if not call.claims_answer or not typed:
            return record.text + call.comments
        changes = as_value("; ".join(typed))
        return f"{record.text}{call.comments}<!-- Put back. It had been changed to {changes} -->"


def _is_same_asking(record: ChallengeRecord, askers: list[Revision]) -> bool:
    """Whether a request is that of a record which staff removed or deleted, and not a new one like it."""
    return not askers or any(abs(revision.time - record.moment[0]) < DAY for revision in askers)
