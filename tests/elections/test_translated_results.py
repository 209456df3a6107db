"""Sentences of the results that are put together from parts read rightly in each language.

A tilde stands for a no-break space.
"""

import pytest
from django.test import Client
from django.utils import translation

from elections.ballots import casting
from elections.counts import seats
from elections.lifecycle.plans import ContestPlan
from rules.analyses.confidence import Confidence
from rules.election.settings import NONE_OF_THE_ABOVE, ContestSettings
from rules.wording import motions
from tests.elections.steps import NAMES, close, words

pytestmark = pytest.mark.any_database

NEEDED = {
    "fr": [
        "Majorité requise~: 1 voix pour, soit au moins 2/3 des suffrages exprimés.",
        "Majorité requise~: 1~200 voix pour, soit plus de la moitié des personnes inscrites.",
    ],
    "de": [
        "Zur Annahme nötig: 1 Stimme dafür, also mindestens 2/3 der Stimmen ohne die Enthaltungen.",
        "Zur Annahme nötig: 1.200 Stimmen dafür, also mehr als die Hälfte aller Stimmberechtigten.",
    ],
    "es": [
        "Mayoría necesaria: 1 voto a favor, es decir, al menos 2/3 de los votos, sin contar las "
        "abstenciones.",
        "Mayoría necesaria: 1~200 votos a favor, es decir, más de la mitad del censo.",
    ],
}
CHANCES = {
    "fr": ["moins de 1~%", "62~%", "plus de 99~%"],
    "de": ["unter 1~%", "62~%", "über 99~%"],
    "es": ["menos del 1~%", "62~%", "más del 99~%"],
}
BALLOTS = {
    "fr": ["0 bulletin reçu", "1 bulletin reçu", "2 bulletins reçus"],
    "de": ["bisher 0 Stimmzettel", "bisher 1 Stimmzettel", "bisher 2 Stimmzettel"],
    "es": ["Van 0 papeletas", "Va 1 papeleta", "Van 2 papeletas"],
}
OUTCOMES = {
    "fr": [
        "2 sièges attribués Ash Birch Un siège reste vacant.",
        "Cedar n’obtient pas de siège, faute d’avoir battu « Aucune de ces options » : 0 voix "
        "contre 2.",
        "La motion est rejetée. Pour : 1. Contre : 1. Abstentions : 0.",
        "Ash a renoncé à son siège. Le nouveau dépouillement n’a pas permis de pourvoir ce siège.",
        "Birch obtient un siège. 2 sièges restent vacants.",
    ],
    "de": [
        "2 sind gewählt Ash Birch Ein Sitz bleibt unbesetzt.",
        "Cedar schlägt „Keine der genannten“ nicht (0 zu 2) und bleibt daher unberücksichtigt.",
        "Der Antrag ist abgelehnt. Dafür: 1. Dagegen: 1. Enthaltungen: 0.",
        "Ash hat auf den Sitz verzichtet. Bei der Neuauszählung konnte der Sitz nicht besetzt",
        "Birch ist gewählt. 2 Sitze bleiben unbesetzt.",
    ],
    "es": [
        "2 puestos asignados Ash Birch Queda un puesto vacante.",
        "Cedar queda fuera por no superar a «Ninguna de las anteriores»: 0 frente a 2.",
        "La moción queda rechazada. A favor: 1. En contra: 1. Abstenciones: 0.",
        "Ash ha renunciado al puesto. El nuevo recuento no ha permitido cubrir el puesto.",
        "Birch obtiene un puesto. Quedan 2 puestos vacantes.",
    ],
}


def marked(*texts):
    return [text.replace("\xa0", "~").replace("\u202f", "~") for text in texts]


def results(election, language):
    return words(Client(headers={"Accept-Language": language}).get(f"/v/{election.pk}/results/"))


@pytest.mark.parametrize("language", NEEDED)
def test_what_a_motion_needs(language):
    with translation.override(language):
        one = motions.needed(ContestSettings(threshold="2/3"), 1)
        many = motions.needed(ContestSettings(threshold_of="roll"), 1200)
    assert marked(one, many) == NEEDED[language]


@pytest.mark.parametrize("language", CHANCES)
def test_chances(language):
    chances = dict(zip(NAMES, (0.0, 0.62, 1.0), strict=True))
    found = Confidence(0.62, "close", None, 0.62, chances, "Birch", (), False, False)
    with translation.override(language):
        assert marked(*map(found.percent_of, NAMES)) == CHANCES[language]


@pytest.mark.parametrize("language", BALLOTS)
def test_none_one_and_two(language):
    english = "%(number)s ballot so far", "%(number)s ballots so far"
    with translation.override(language):
        said = [translation.ngettext(*english, n) % {"number": n} for n in range(3)]
    assert said == BALLOTS[language]


@pytest.mark.usefixtures("no_analysis")
def test_a_vacant_seat_a_motion_and_a_recount(make_roll, owner):
    contests = [
        ContestPlan("Committee", NAMES, rule="schulze", seats=3, none_of_the_above=True),
        ContestPlan("Bylaws", (), kind="motion", threshold="2/3"),
    ]
    election, ranking = make_roll(2, contests), [["Ash"], ["Birch"], [NONE_OF_THE_ABOVE]]
    for code, side in zip(election.codes, ("For", "Against"), strict=True):
        casting.cast(election, [ranking, [[side]]], casting.new_secret(), code)
    close(election)
    before = {language: results(election, language) for language in OUTCOMES}
    seats.decline(election, 1, "Ash", owner)
    for language, sentences in OUTCOMES.items():
        seen = f"{before[language]} {results(election, language)}"
        assert [sentence for sentence in sentences if sentence not in seen] == []
