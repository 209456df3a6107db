"""Sending a page's form as a browser with no scripts would."""

from html.parser import HTMLParser


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.labels, self._open, self._select = [], {}, None, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append({**given, "fields": {}, "ids": {}, "buttons": []})
        elif tag == "label":
            self._open = given | {"tag": tag, "text": ""}
        elif self.forms and tag in ("input", "select", "textarea", "option", "button"):
            self._control(tag, given, self.forms[-1])

    def _control(self, tag, given, form):
        name, kind = given.get("name"), given.get("type")
        form["ids"][given.get("id")] = name
        if tag in ("textarea", "button"):
            self._open = given | {"tag": tag, "text": ""}
        elif tag == "select":
            self._select = name
        elif tag == "option" and self._select:
            if "selected" in given or self._select not in form["fields"]:
                form["fields"][self._select] = [given["value"]]
        elif tag == "input" and name and kind != "file":
            ticks = kind in ("radio", "checkbox")
            if "checked" in given or not ticks:
                form["fields"].setdefault(name, []).append(given.get("value", "on" * ticks))

    def handle_data(self, text):
        if self._open:
            self._open["text"] += text

    def handle_endtag(self, tag):
        if tag == "select":
            self._select = None
        if self._open and self._open["tag"] == tag:
            element, self._open = self._open, None
            if tag == "label":
                self.labels[element["text"].strip()] = element.get("for")
            elif tag == "textarea":
                self.forms[-1]["fields"][element["name"]] = [element["text"].removeprefix("\n")]
            else:
                self.forms[-1]["buttons"].append(element)


class Form:
    """The form with this button, or else the first after the header's. `fields` are as shown."""

    def __init__(self, browser, page, button=""):
        reader = _Reader()
        reader.feed(page.text)
        posting = [form for form in reader.forms if form.get("method") == "post"]
        form, pressed = next(
            (form, each)
            for form in posting
            for each in form["buttons"]
            if (button in each["text"] if button else each["text"] not in ("", "Sign out"))
        )
        self.browser, self.fields = browser, form["fields"]
        self.path = pressed.get("formaction") or form.get("action") or page.request["PATH_INFO"]
        self._names = {label: form["ids"].get(id_) for label, id_ in reader.labels.items()}
        if "name" in pressed:
            self.fields[pressed["name"]] = [pressed.get("value", "")]

    @classmethod
    def on(cls, browser, path, button=""):
        return cls(browser, browser.get(path, follow=True), button)

    def send(self, typed=(), browser=None, **options):
        """`typed` gives values by a field's name or label."""
        changes = {self._names.get(key) or key: value for key, value in dict(typed).items()}
        return (browser or self.browser).post(self.path, self.fields | changes, **options)
