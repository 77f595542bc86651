// A conversation's answers: the model's, with the user's edits replayed over them.
// The shapes of people and mentions are those of transcript.py.

const nameKey = (name) => name.normalize("NFC").replaceAll("’", "'").toLowerCase().trim().replace(/\s+/g, " ");
const distinct = (items) => [...new Set(items)];
const isPerson = (speaker) => typeof speaker === "number";
const newPerson = (name, full_name) => ({ name, full_name, id: null, aliases: [], pronouns: "", labels: [], in_cast: Boolean(full_name) });

const EDITS = {
  add({ people }, { name, full_name }) {
    people.push(newPerson(name, full_name));
  },

  answer({ mentions }, { mention, kind, people = [], is_everybody = false, has_others = false }) {
    Object.assign(mentions[mention], { kind, people, is_everybody, has_others, scores: [], cluster: null, is_corrected: true });
  },

  rename({ people }, { person, name }) {
    const old = people[person];
    // A name that was heard stays theirs. One from a cast, or typed here, was a mistake.
    const aliases = old.full_name && !old.in_cast ? [...old.aliases, old.full_name] : old.aliases;
    Object.assign(old, { name, full_name: name, aliases, in_cast: true, is_anonymous: false });
  },

  merge({ people, turns, mentions }, { person, into }) {
    const [gone, kept] = [people[person], people[into]];
    const names = [kept.full_name, ...kept.aliases, gone.full_name, ...gone.aliases].filter(Boolean);
    if (gone.full_name && (!kept.full_name || (kept.is_anonymous && !gone.is_anonymous))) {
      Object.assign(kept, { name: gone.name, full_name: gone.full_name, is_anonymous: gone.is_anonymous });
    }
    kept.aliases = names.filter((name) => name !== kept.full_name);
    kept.labels.push(...gone.labels);
    kept.id ??= gone.id;
    kept.pronouns ||= gone.pronouns;
    kept.in_cast = Boolean(kept.full_name);
    gone.is_merged = true;
    const moved = (list) => distinct(list.map((index) => (index === person ? into : index)));
    for (const turn of turns) turn.speakers = moved(turn.speakers);
    for (const mention of mentions) {
      const after = moved(mention.people);
      if (after.length < mention.people.length) mention.scores = [];
      mention.people = after;
    }
  },
};

class Corrections {
  // Each step is a list of edits, which one undo takes back.
  steps = [];
  undone = [];
  isKept = true;

  constructor(data, onChange) {
    this.data = data;
    this.onChange = onChange;
    this.key = `spacy-c2:${data.digest}`;
    this.load();
    addEventListener("storage", ({ key }) => {
      if (key !== this.key) return;
      this.load();
      onChange();
    });
  }

  load() {
    try {
      this.steps = JSON.parse(localStorage.getItem(this.key)) ?? [];
    } catch {
      this.isKept = false;
    }
    this.undone = [];
    this.replay();
  }

  replay() {
    const { people, turns } = structuredClone(this.data);
    const mentions = turns.flatMap((turn) => turn.mentions.map((mention) => Object.assign(mention, { turn })));
    Object.assign(this, { people, turns, mentions });
    for (const edit of this.steps.flat()) EDITS[edit.type](this, edit);
  }

  apply(...edits) {
    this.steps.push(edits);
    this.undone = [];
    this.changed();
  }

  undo() {
    if (!this.steps.length) return;
    this.undone.push(this.steps.pop());
    this.changed();
  }

  redo() {
    if (!this.undone.length) return;
    this.steps.push(this.undone.pop());
    this.changed();
  }

  changed() {
    try {
      localStorage.setItem(this.key, JSON.stringify(this.steps));
    } catch {
      this.isKept = false;
    }
    this.replay();
    this.onChange();
  }

  // The indices of the people who have not been merged away, with the busiest first.
  ranked() {
    const counts = this.people.map(() => ({ turns: 0, mentions: 0 }));
    for (const turn of this.turns) turn.speakers.filter(isPerson).forEach((index) => counts[index].turns++);
    // A "we" for all who are present would give a silent listener as many mentions as anybody.
    for (const mention of this.mentions) if (!mention.is_everybody) mention.people.forEach((index) => counts[index].mentions++);
    return this.people
      .map((person, index) => ({ ...person, ...counts[index], index }))
      .filter((person) => !person.is_merged)
      .sort((a, b) => !a.full_name - !b.full_name || b.turns - a.turns || b.mentions - a.mentions);
  }

  personCalled(name) {
    const namesOf = (person) => [person.name, person.full_name, person.id, ...person.aliases, ...person.labels];
    return this.ranked().find((person) => namesOf(person).some((own) => own && nameKey(own) === nameKey(name)))?.index;
  }
}
