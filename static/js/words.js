// The ballot's scripts have no words of their own. The page has them, in the voter's language.

const words = document.getElementById("words").dataset;
const list = new Intl.ListFormat(document.documentElement.lang);

/** The page's sentence of this name, with each {placeholder} filled in. */
export const say = (name, values) => words[name].replace(/\{(\w+)\}/g, (_, key) => values[key]);

export const listed = (names) => list.format(names);
