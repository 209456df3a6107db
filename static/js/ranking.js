/** A ranking with ties: `places` lists groups of candidates from best to worst. */
export class Ranking {
  constructor(places) {
    this.places = places;
  }

  get order() {
    return this.places.flat();
  }

  /** The index of a candidate's place, or -1 if they are unranked. */
  placeOf(candidate) {
    return this.places.findIndex((place) => place.includes(candidate));
  }

  tiedWith(candidate) {
    return (this.places[this.placeOf(candidate)] ?? []).filter((other) => other !== candidate);
  }

  /** Give a candidate a place of their own, just before the place now at `index`. */
  insert(candidate, index) {
    const others = this.places.map((place) => place.filter((other) => other !== candidate));
    others.splice(index, 0, [candidate]);
    this.places = others.filter((place) => place.length);
  }

  add(candidate) {
    this.insert(candidate, this.places.length);
  }

  remove(candidate) {
    this.add(candidate);
    this.places.pop();
  }

  /** One step up or down. The first step out of a tie only leaves it. */
  up(candidate) {
    const stride = this.tiedWith(candidate).length ? 0 : 1;
    this.insert(candidate, Math.max(0, this.placeOf(candidate) - stride));
  }

  down(candidate) {
    const stride = this.tiedWith(candidate).length ? 1 : 2;
    this.insert(candidate, this.placeOf(candidate) + stride);
  }

  /** Join a candidate's place to the one above, or part a tie just above them. */
  tie(candidate) {
    const index = this.placeOf(candidate);
    const place = this.places[index];
    const at = place.indexOf(candidate);
    if (at > 0) this.places.splice(index, 1, place.slice(0, at), place.slice(at));
    else if (index > 0) this.places.splice(index - 1, 2, [...this.places[index - 1], ...place]);
  }
}
