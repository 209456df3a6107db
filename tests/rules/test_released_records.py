"""A released record verifies whatever a later release rewords, adds or prefers."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from rules import registry
from rules.counts import warning_kinds
from rules.election import events, log
from rules.election.record import read
from rules.election.settings import ContestSettings
from rules.election.verify.audit import verify
from rules.transfers import rounds

TESTS = Path(__file__).parent.parent
FILES = sorted([*TESTS.glob("stored/*/record-*.json"), *TESTS.glob("released/*/record-*.json")])

pytestmark = pytest.mark.parametrize("file", FILES, ids=lambda f: f"{f.parent.name}-{f.stem}")


def test_it_verifies_in_any_layout(file):
    resaved = json.dumps(json.loads(file.read_bytes()), indent=4, sort_keys=True)
    audit = verify(read(resaved.replace("\n", "\r\n").encode("utf-8-sig")))
    assert audit.differences == ()
    assert not [note for note in audit.notes if "Worded otherwise" in note]
    assert audit == verify(read(file.read_bytes()))


def test_it_verifies_after_rewording_and_with_other_default_rules(file, monkeypatch):
    before = verify(read(file.read_bytes()))
    for kind in warning_kinds.KINDS.values():
        monkeypatch.setattr(kind, "say", lambda self, subject: "Take care.")
    for code in rounds._SENTENCES:
        monkeypatch.setitem(rounds._SENTENCES, code, ("Something befalls {who}.",))
    for kind in events.EVENTS.values():
        monkeypatch.setattr(
            kind, "say", lambda self: f"{self.action}: {getattr(self, 'commitment', '')}"
        )
    for rule, row in registry.RULES.items():
        monkeypatch.setitem(registry.RULES, rule, replace(row, name="Renamed"))
    monkeypatch.setattr(registry, "DEFAULT_RULES", ("borda",))
    after = verify(read(file.read_bytes()))
    assert (after.differences, after.fingerprints) == ((), before.fingerprints)
    assert "Worded otherwise" in after.notes[-1]


def test_a_new_setting_with_a_default_leaves_its_fingerprint(file, monkeypatch):
    @dataclass(frozen=True, kw_only=True)
    class Later(ContestSettings):
        shuffled: bool = True

    record = read(file.read_bytes())
    before = log.Fingerprints.of(record.frozen, record.log)

    @dataclass(frozen=True)
    class LaterContest(type(record.frozen.contests[0]), Later):
        pass

    contests = tuple(LaterContest(**vars(each)) for each in record.frozen.contests)
    monkeypatch.setattr(log, "FrozenContest", LaterContest)
    assert contests[0].shuffled
    assert log.Fingerprints.of(replace(record.frozen, contests=contests), record.log) == before
