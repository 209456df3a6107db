"""What is said of each candidate."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django import forms

from elections.files import candidate_tables
from elections.files.candidate_pictures import MOST_AT_ONCE, Album
from elections.forms.fields import BytesField, Lines, as_field_error, field_of
from elections.forms.pictures import PictureField, PicturesField, WithPicture
from elections.lifecycle import about
from elections.lifecycle.about import About
from elections.lifecycle.plans import ContestPlan
from elections.limits import MAX_STATEMENT_LENGTH
from elections.models.picture import picture_url
from rules.formats.text import excerpt

_BRIEF = 300
"""A longer statement is edited on its candidate's own page."""


class _Tidied(forms.CharField):
    """It sends back what it first showed, so that a box left alone undoes nobody else's edit."""

    def __init__(self, tidy: Callable[[str], str], **options: Any) -> None:
        super().__init__(required=False, show_hidden_initial=True, **options)
        self._tidy = tidy

    def clean(self, value: Any) -> str:
        with as_field_error():
            return self._tidy(super().clean(value))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool((initial or "").splitlines() != (data or "").splitlines())


@dataclass(frozen=True)
class Row:
    """A candidate in the list, with such fields as are edited there."""

    name: str
    about: About
    description: forms.BoundField | None
    affiliation: forms.BoundField | None

    @property
    def picture_url(self) -> str:
        return picture_url(self.about.picture_id)


class DescriptionsForm(forms.Form):
    """A few words about each candidate. `spare` has those of earlier names, to give to someone.

    Fields go by names and not by lines, which another tab may have changed. Of a long list, only
    those who are `shown` have any.
    """

    def __init__(
        self,
        data: Any,
        contest: ContestPlan,
        spare: Mapping[str, About],
        in_a_poll: bool,
        shown: Sequence[str],
    ) -> None:
        super().__init__(data)
        self._contest, self._spare = contest, spare
        has_groups = not (in_a_poll or contest.is_judged)
        has_groups = has_groups or contest.has_caps or bool(contest.affiliations)
        sent = {*self.data, *(field_of("about", heir) for heir in self._heirs_sent())}
        self._names = [n for n in contest.candidates if n in shown or field_of("about", n) in sent]
        for name in self._names:
            said, text, group = (
                contest.about(name),
                field_of("about", name),
                field_of("group", name),
            )
            if len(said.description) <= _BRIEF or text in self.data:
                self.fields[text] = _Tidied(
                    about.statement, label=name, initial=said.description, widget=Lines({"rows": 2})
                )
            if has_groups or group in self.data:
                self.fields[group] = _Tidied(
                    about.affiliation, label=f"Affiliation of {name}", initial=said.affiliation
                )
        for name, said in spare.items():
            self.fields[field_of("give", name)] = forms.ChoiceField(
                label=f"Give the description of “{name}” to",
                help_text=excerpt(said.description or said.affiliation or said.link or "A picture"),
                required=False,
                choices=[("", "Nobody"), *((each, each) for each in self._names)],
            )

    def _heirs_sent(self) -> list[str]:
        return [self.data.get(field_of("give", name), "") for name in self._spare]

    def rows(self) -> Iterator[Row]:
        for name in self._names:
            keys = field_of("about", name), field_of("group", name)
            text, group = (self[key] if key in self.fields else None for key in keys)
            yield Row(name, self._contest.about(name), text, group)

    def bequests(self) -> list[forms.BoundField]:
        return [self[field_of("give", name)] for name in self._spare]

    def clean(self) -> None:
        typed, heirs = self._typed_into(self._contest), set()
        for old, said in self._spare.items():
            field = field_of("give", old)
            if not (name := self.cleaned_data.get(field)):
                continue
            if name in heirs or (said.description and typed.about(name).description):
                self.add_error(field, f"“{name}” has a description already. Empty that box first.")
            heirs.add(name)
        own = (key for key in self.data if key.startswith(("about-", "group-")))
        if lost := [self.data[k] for k in own if k not in self.fields and self.data[k].strip()]:
            raise forms.ValidationError(
                "The names have changed since this page was opened. Check them and save "
                f"again. You wrote this of someone who is no longer listed: {' / '.join(lost)}"
            )

    def applied_to(self, contest: ContestPlan) -> ContestPlan:
        chosen = {old: self.cleaned_data[field_of("give", old)] for old in self._spare}
        heirs = {old: name for old, name in chosen.items() if name in contest.candidates}
        return replace(self._typed_into(contest), heirs=heirs)

    def _typed_into(self, contest: ContestPlan) -> ContestPlan:
        for name in self._names:
            keys = {"description": field_of("about", name), "affiliation": field_of("group", name)}
            if changes := _changes(self, keys):
                contest = contest.describing(name, **changes)
        return contest


class AboutForm(WithPicture):
    """All that is said of one candidate, or of a jury's entry or a pairwise poll's option."""

    description = _Tidied(
        about.statement,
        label="Statement",
        help_text=f"Up to {MAX_STATEMENT_LENGTH:,} characters. Markdown works, such as "
        "**bold**, headings, lists and links.",
        widget=Lines({"rows": 12}),
    )
    affiliation = _Tidied(about.affiliation, help_text="Such as an employer or a branch.")
    link = _Tidied(about.link, widget=forms.TextInput({"inputmode": "url", "spellcheck": "false"}))
    picture = PictureField("Picture")
    remove_picture = forms.BooleanField(label="Remove the picture", required=False)

    def __init__(self, data: Any, files: Any, said: About, is_judged: bool) -> None:
        super().__init__(data, files, vars(said), bool(said.picture_id))
        if is_judged:
            self.fields["description"].label = "Text"
            self.fields["description"].widget.attrs["rows"] = 6
            self.fields["affiliation"].help_text = "Such as a team."
            if not said.affiliation:
                del self.fields["affiliation"]


class CandidateForm(AboutForm):
    """Changes what a draft says of one name."""

    def __init__(self, data: Any, files: Any, name: str, contest: ContestPlan) -> None:
        super().__init__(data, files, contest.about(name), contest.is_judged)
        self._name = name

    def applied_to(self, contest: ContestPlan) -> ContestPlan:
        typed = _changes(self, {part: part for part in ("description", "affiliation", "link")})
        return contest.describing(self._name, **typed | self.picture_change("picture_id"))


class TableForm(forms.Form):
    text = forms.CharField(
        label="Paste the table",
        help_text="Copy the cells from a spreadsheet, with their headings.",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
    )
    file = BytesField(
        label="Or upload it", help_text="An .xlsx, .ods, .csv or .tsv file.", required=False
    )
    pictures = PicturesField(
        "Pictures (optional)",
        "Each goes to the row that has its file’s name under Picture, or to the name that the "
        f"file has. Up to {MOST_AT_ONCE} at a time.",
    )

    def clean(self) -> None:
        text, file = self.cleaned_data.get("text", ""), self.cleaned_data.get("file")
        if self.errors:
            return
        pictures, has_table = self.cleaned_data["pictures"], bool(text.strip() or file)
        if (text.strip() and file) or not (has_table or pictures):
            raise forms.ValidationError("Either paste a table or choose a file.")
        try:
            data = file[1] if file else text.encode()
            self.table = candidate_tables.Table()
            if has_table:
                self.table = candidate_tables.read(data, with_pictures=True)
        except candidate_tables.BadTable as error:
            raise forms.ValidationError([*error.problems, "Nothing was changed."]) from None
        self.album = Album(pictures, self.table.pictures)

    def applied_to(self, contest: ContestPlan) -> ContestPlan:
        return self.album.applied_to(self.table.applied_to(contest))


def _changes(form: forms.Form, keys: Mapping[str, str]) -> dict[str, str]:
    """By the parts of an `About`, what was typed anew into the fields with these keys."""
    return {
        part: form.cleaned_data[key]
        for part, key in keys.items()
        if key in form.cleaned_data and key in form.data
        if key in form.changed_data or form[key].html_initial_name not in form.data
    }
