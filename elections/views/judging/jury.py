"""A judge's page: one entry, and the ranking that it goes into."""

from django.utils.translation import gettext

from elections.display.bench import Bench
from elections.errors import Conflict, Refused
from elections.judging import boards, judges
from elections.limits import MAX_NOTE_LENGTH
from elections.views.judging.desk import Context, DeskPage, Query, name_at, out_of_date


class JuryPage(DeskPage):
    template = "judge/jury.html"
    _unsaved_note = ""

    def take(self, verb: str, names: list[str]) -> Query | None:
        election, code = self.election, self.sitting.code
        self._keep_note(names[0] if verb == "note" and names else None)
        first = "".join(self.request.POST.get("step", "").split(" ")[1:2])
        match verb, names:
            case "note", [_]:
                return {"noted": first} if "noted" in self.request.POST else None
            case "next" | "back", []:
                return {}
            case "read" | "lift", [_]:
                return {verb: first}
            case "place" | "move", [name, *above]:
                put = judges.place if verb == "place" else judges.move
                desk = put(election, code, name, above[0] if above else None)
                if not any(name in place for place in desk.ranking):
                    raise _taken_away(name)
            case "skip", [name]:
                judges.skip(election, code, name)
            case "unskip", [name]:
                judges.revisit(election, code, name)
            case "conflict", [name]:
                judges.declare_conflict(election, code, name)
            case "unconflict", [name]:
                # If it was never ranked, skipping it and taking it up again puts it in their hand.
                judges.submit(election, code, skips=[name], no_conflicts=[name])
                judges.revisit(election, code, name)
            case _:
                raise Refused(out_of_date())
        return {"latest": first}

    def deal(self) -> None:
        judges.next_entry(self.election, self.sitting.code)

    def describe(self, query: Query) -> Context:
        desk, is_open = judges.read(self.election, self.sitting.code), self.election.takes_votes
        asked = {key: name_at(desk.entries.names, index) for key, index in query.items()}
        bench = Bench.of(desk, asked.get("lift"), is_open)
        context: Context = {
            "bench": bench,
            "latest": bench.find(asked.get("latest")) if is_open else None,
            "noted": asked.get("noted") in desk.notes,
            "has_more": is_open and not bench.hand and desk.left > 0,
            "lost_note": self._unsaved_note,
            "longest_note": MAX_NOTE_LENGTH,
        }
        if (row := bench.find(asked.get("read"))) and row.place:
            context |= {"desk_template": "judge/reading.html", "row": row}
        return context

    def _keep_note(self, name: str | None) -> None:
        """A script sends a note as a step of its own. A plain form sends it with every step."""
        sent = self.request.POST
        if "note" not in sent or sent["note"] == sent.get("noted"):
            return
        self._unsaved_note = sent["note"]
        name = name or name_at(boards.read(self.election).entries.names, sent.get("about", ""))
        if not name:
            raise Refused(out_of_date())
        judges.write_note(self.election, self.sitting.code, name, sent["note"])
        self._unsaved_note = ""


def _taken_away(name: str) -> Conflict:
    why = gettext("“%(name)s” was not ranked: it is withdrawn, or is no longer yours to judge.")
    return Conflict(why % {"name": name})
