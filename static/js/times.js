const STYLE = {
  weekday: "long",
  day: "numeric",
  month: "long",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  timeZoneName: "short",
};

/** Show each time in the reader's time zone. The server wrote it in the organiser's. */
export function localiseTimes(root) {
  for (const time of root.querySelectorAll("time[datetime]")) {
    const { lang } = time.closest("[lang]");
    time.title = time.textContent;
    const text = new Date(time.dateTime).toLocaleString(lang === "en" ? "en-GB" : lang, STYLE);
    time.textContent = lang === "fr" ? text.replace(/^(\p{L}+) 1 /u, "$1 1er ") : text;
  }
}
