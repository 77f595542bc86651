// Shows the answers: the labels in the text, the people, and who talks about whom.

const SURE = 0.9, LIKELY = 0.6;
const GOLDEN_ANGLE = 137.5; // hues this far apart keep the first few people the most unlike
const NAMELESS = { GROUP: "a group", GENERIC: "nobody in particular", UNKNOWN: "nothing says who", NONE: "not a person" };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Rounded down, so that a link short of a level never shows that level's figure.
const percent = (score) => `${Math.floor(score * 100 + 1e-6)}%`;

// Who a mention means, with each score that is below `limit`.
function describe(mention, people, limit, nameOf = (person) => person.name) {
  const scored = (name, score) => (score != null && score < limit ? `${name} ${percent(score)}`.trim() : name);
  if (mention.is_everybody) return scored("everybody", mention.scores.length ? Math.min(...mention.scores) : null);
  const names = mention.people.map((index, place) => scored(nameOf(people[index]), mention.scores[place]));
  const hasOthers = mention.kind === "GROUP" && (mention.has_others || names.length === 1);
  return names.length ? names.join(", ") + (hasOthers ? " and others" : "") : NAMELESS[mention.kind];
}

function sureness(mention) {
  if (mention.is_corrected) return "corrected";
  if (!mention.people.length) return mention.kind === "NONE" ? "none" : "nameless";
  const scores = mention.scores.filter((score) => score !== null);
  const lowest = Math.min(...scores);
  return !scores.length ? "unscored" : lowest >= SURE ? "sure" : lowest >= LIKELY ? "likely" : "doubtful";
}

// What a reader knows without being told.
function isQuiet({ is_corrected, form, kind, people, turn }) {
  const isOwnI = form === "FIRST" && people.every((index) => turn.speakers.includes(index));
  return !is_corrected && (isOwnI || form === "WE" || kind === "GENERIC" || kind === "NONE");
}

class Drawing {
  constructor(root, corrections) {
    this.root = root;
    this.corrections = corrections;
    this.turns = [...root.querySelectorAll(".turn")];
    this.marks = [...root.querySelectorAll(".turn mark")];
    // What each turn's label shows. Redrawing them all would lay the whole text out again.
    this.looks = new Map();
    // People keep their colours while they are corrected.
    this.places = new Map(corrections.ranked().map((person, place) => [person.index, place]));
    for (const mark of this.marks) Object.assign(mark, { tabIndex: -1, role: "button" });
  }

  hue(index) {
    return Math.round((250 + (this.places.get(index) ?? index) * GOLDEN_ANGLE) % 360);
  }

  chip(index, properties = {}) {
    const button = element("button", { className: "person", ...properties }, this.corrections.people[index].name);
    button.dataset.follow = index;
    button.style.setProperty("--hue", this.hue(index));
    return button;
  }

  draw() {
    const ranked = this.corrections.ranked();
    // Somebody unnamed who comes up once is not worth a label or a row.
    const listed = ranked.filter((person) => person.turns || person.mentions > (person.full_name ? 0 : 1));
    this.listed = new Set(listed.map((person) => person.index));
    this.drawMarks(listed);
    this.drawSpeakers();
    this.drawPeople(listed);
    this.drawAbout(listed);
  }

  drawMarks(listed) {
    const { mentions, people } = this.corrections;
    const owners = new Map();
    for (const word of listed.flatMap((person) => distinct(nameKey(person.name).split(" ")))) owners.set(word, (owners.get(word) ?? 0) + 1);
    mentions.forEach((mention, place) => {
      const words = nameKey(mention.words);
      const saysItself = ({ name, full_name }) => {
        const own = nameKey(name);
        return mention.form === "NOUN" && mention.kind === "PERSON" && (own === words || (own.split(" ").includes(words) && (!full_name || owners.get(words) === 1)));
      };
      const isKnown = mention.is_everybody || mention.people.some((index) => this.listed.has(index));
      const hasLabel = isKnown || mention.is_corrected || mention.kind === "GENERIC";
      const label = hasLabel ? describe(mention, people, SURE, (person) => (saysItself(person) ? "" : person.name)) : "";
      const line = hasLabel || mention.kind === "NONE" ? sureness(mention) : "nameless";
      const hue = isKnown && mention.kind === "PERSON" ? this.hue(mention.people[0]) : "";
      const mark = this.marks[place];
      mark.className = `${line}${hue === "" ? "" : " person"}${isQuiet(mention) ? " quiet" : ""}`;
      mark.title = describe(mention, people, Infinity);
      mark.style.setProperty("--hue", hue);
      const old = mark.querySelector(":scope > small");
      if ((old?.textContent ?? "") === label) return;
      old?.remove();
      if (label) mark.append(element("small", {}, label));
    });
  }

  drawSpeakers() {
    this.corrections.turns.forEach(({ speakers }, place) => {
      const look = JSON.stringify(speakers.map((speaker) => [speaker, this.corrections.people[speaker]?.name]));
      if (this.looks.get(this.turns[place]) === look) return;
      this.looks.set(this.turns[place], look);
      const names = speakers.map((speaker) => (isPerson(speaker) ? this.chip(speaker, { tabIndex: -1 }) : speaker));
      this.turns[place].querySelector(".who span").replaceChildren(...names.flatMap((name) => [" & ", name]).slice(1));
    });
  }

  drawPeople(listed) {
    const rows = listed.map(({ index, name, full_name, id, labels, turns, mentions }) => {
      const edit = element("button", { className: "edit", title: "Rename or merge", ariaLabel: `Rename or merge ${name}` }, "✎");
      edit.dataset.edit = index;
      const title = distinct([id, full_name, ...labels].filter(Boolean)).join("\n");
      const cells = [turns || "", mentions || "", edit].map((content) => element("td", {}, content));
      return element("tr", {}, element("th", { scope: "row" }, this.chip(index, { title })), ...cells);
    });
    this.root.querySelector(".people tbody").replaceChildren(...rows);
    this.root.querySelector("aside input").hidden &&= rows.length <= 12;
    this.root.querySelector("aside summary").textContent = `People (${rows.length})`;
  }

  drawAbout(listed) {
    const counts = new Map(listed.map((person) => [person.index, new Map()]));
    for (const { people, turn } of this.corrections.mentions.filter(isTalkAbout)) {
      for (const speaker of turn.speakers.filter(isPerson)) {
        const own = counts.get(speaker);
        for (const index of people) if (index !== speaker && this.listed.has(index)) own.set(index, (own.get(index) ?? 0) + 1);
      }
    }
    const rows = [...counts].filter(([, own]) => own.size).flatMap(([speaker, own]) => {
      const chips = [...own].sort((a, b) => b[1] - a[1]).flatMap(([index, count]) => {
        const chip = this.chip(index);
        chip.dataset.by = speaker;
        chip.append(" ", element("b", {}, `×${count}`));
        return [chip, " "];
      });
      const rest = own.size > 6 ? [element("details", {}, element("summary", {}, `${own.size - 5} more`), ...chips.splice(10))] : [];
      return [element("dt", {}, `${this.corrections.people[speaker].name} →`), element("dd", {}, ...chips, ...rest)];
    });
    this.root.querySelector(".about").replaceChildren(...rows);
    this.root.querySelector("aside h2").hidden = !rows.length;
  }
}

const isTalkAbout = ({ form, is_everybody }) => !is_everybody && form !== "SECOND" && form !== "WE";
