// An atlas's data, and what can be looked up in it. A run is a list of [frame, value], one for each change of the value.
const LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ς: "σ" };

// The form in which two spellings are equal.
function fold(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/[\p{M}'‘’ʼ`"“”]/gu, "");
  return bare.replace(/./gu, (letter) => LETTERS[letter] ?? letter).replace(/[\p{P}\s]+/gu, " ");
}

// Paragraphs are plain words, or runs of words with their emphasis.
const wordsOf = (paragraphs = []) => paragraphs.map((runs) => (Array.isArray(runs) ? runs.map(([words]) => words).join("") : runs)).join(" ");
const valueAt = (run, frame) => run?.findLast(([since]) => since <= frame)?.[1] ?? null;

class Atlas {
  constructor(data) {
    Object.assign(this, { links: [], plots: [], weighed: [], ...data });
    this.people = data.people.map((person) => ({ ...person, stake: 0, spelled: fold([person.name, ...(person.aliases ?? [])].join(" ")) }));
    this.facts = data.facts.map((fact) => ({
      ...fact,
      about: fact.about.map((index) => this.people[index]),
      cells: new Map(),
      peak: Math.max(0, ...(fact.weight ?? []).map(([, weight]) => weight)),
    }));
    for (const [person, fact, run] of data.stances) this.facts[fact].cells.set(this.people[person], run);
    for (const fact of this.facts) fact.rivals = (fact.rivals ?? []).map((index) => this.facts[index]);
    for (const fact of this.facts) for (const person of fact.about) person.stake += fact.peak + 0.001;
    const last = this.frames.length - 1;
    const isCommon = (fact) => this.truth(fact, last) === "public";
    this.ranked = this.facts.toSorted((one, other) => isCommon(one) - isCommon(other) || other.peak - one.peak || other.rank - one.rank);
    this.minds = this.player ? this.people.slice(0, 1) : this.people.toSorted((one, other) => one.reader - other.reader || other.stake - one.stake);
    this.stepsOf = Map.groupBy(this.steps, (step) => step.frame);
  }

  // Null before the story has brought it in, and for a player always.
  truth(fact, frame) {
    return valueAt(fact.truth, frame);
  }

  // Null if they have no idea.
  cell(person, fact, frame) {
    if (this.truth(fact, frame) === "public") return { stance: "knows", mistaken: false, links: [], common: true };
    const found = valueAt(fact.cells.get(person), frame);
    return found && { stance: found[0], mistaken: Boolean(found[1]), links: (found[2] ?? []).map((index) => this.links[index]) };
  }

  // A moment that only has a name stands for all that has happened since the last one with a name.
  isMark(frame) {
    return this.frames[frame].named && !this.frames[frame].text;
  }

  frameBefore(frame) {
    return this.isMark(frame) ? this.frames.findLastIndex((other, index) => index < frame && other.named) : frame - 1;
  }

  isFresh(person, fact, frame) {
    return frame > 0 && this.cell(person, fact, frame)?.stance !== this.cell(person, fact, this.frameBefore(frame))?.stance;
  }

  // Each frame at which someone's stance on a fact changes.
  turns(person, fact) {
    const frames = [...new Set([...(fact.cells.get(person) ?? []), ...(fact.truth ?? [])].map(([frame]) => frame))];
    const stanceAt = (frame) => (frame < 0 ? undefined : this.cell(person, fact, frame)?.stance);
    return frames.toSorted((one, other) => one - other).filter((frame) => stanceAt(frame) !== stanceAt(frame - 1));
  }

  titleOf(frame) {
    const { name, story, named } = this.frames[frame];
    const next = named ? -1 : this.frames.findIndex((other, index) => index > frame && other.named);
    if (next >= 0) return this.isMark(next) ? `${this.titleOf(next)}, ${name.toLowerCase()}` : `${name}, before ${this.titleOf(next)}`;
    return story ? `${name} of ${story}` : name;
  }

  // What happens at a frame that is only a step.
  captionOf(frame) {
    const steps = this.frames[frame].named ? [] : this.stepsOf.get(frame);
    return steps.length ? steps.at(-1).summary + (steps.length > 1 ? ` (And ${steps.length - 1} more.)` : "") : "";
  }

  // What a search finds. Each of its words must be in a fact, or in the name of someone who has to do with it.
  search(query) {
    const words = fold(query).split(" ").filter(Boolean);
    const naming = (person) => words.filter((word) => ` ${person.spelled}`.includes(` ${word}`)).length;
    const people = this.people.filter(naming).sort((one, other) => naming(other) - naming(one));
    const hasAll = (text) => words.every((word) => text.includes(word));
    const hasFact = (fact, frame) => {
      const concerned = people.filter((person) => fact.about.includes(person) || valueAt(fact.cells.get(person), frame));
      return !words.length || hasAll([fold(fact.text), ...concerned.map((person) => person.spelled)].join(" "));
    };
    const hasText = (text) => !words.length || hasAll([fold(text), ...people.filter(({ name }) => text.includes(name)).map((person) => person.spelled)].join(" "));
    return { people, hasFact, hasText };
  }
}
