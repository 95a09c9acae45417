// The missed names of one sentence, until they are saved. Words are known by their numbers.

export const overlaps = ([a, b], [start, end]) => a < end && start < b;

export class Marks {
  #tokens;
  #history; // each step has a tag for each word: B begins a name, I joins the word before, O is none
  cursor; // the word that was last clicked or focused

  constructor(tokens, saved) {
    const names = tokens.map((token) => saved.findIndex((name) => overlaps(name, token)));
    this.#tokens = tokens;
    this.#history = [names.map((name, n) => (name < 0 ? "O" : name === names[n - 1] ? "I" : "B"))];
  }

  get unsaved() {
    return this.#history.length > 1;
  }

  #flip(from, to, otherwise) {
    const tags = [...this.#history.at(-1)];
    tags[this.cursor] = tags[this.cursor] === from ? to : otherwise;
    this.#history.push(tags);
  }

  toggle() {
    this.#flip("O", "I", "O");
  }

  beginName() {
    if (this.cursor !== undefined) this.#flip("B", "I", "B");
  }

  // Tells whether there was a mark to take back.
  undo() {
    return this.unsaved && Boolean(this.#history.pop());
  }

  names() {
    const names = [];
    this.#history.at(-1).forEach((tag, n, tags) => {
      if (tag === "I" && n && tags[n - 1] !== "O") names.at(-1)[1] = this.#tokens[n][1];
      else if (tag !== "O") names.push([...this.#tokens[n]]);
    });
    return names;
  }
}
