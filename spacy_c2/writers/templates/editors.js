// The dialogs that correct a mention, and that rename or merge a person.

const MOST_CHOICES = 60;

function openBeside(dialog, anchor) {
  dialog.showModal();
  // On a phone the dialog rises from the foot of the screen, and must not cover the mention.
  if (anchor.matches("mark") && dialog.offsetWidth === document.documentElement.clientWidth) {
    scrollBy(0, Math.max(0, anchor.getBoundingClientRect().bottom + 40 - dialog.getBoundingClientRect().top));
  }
  const [near, own] = [anchor.getBoundingClientRect(), dialog.getBoundingClientRect()];
  const within = (value, room) => `${Math.max(8, Math.min(value, room - 8))}px`;
  const top = [near.bottom + 8, near.top - own.height - 8].find((y) => y >= 0 && y + own.height <= innerHeight);
  const besideIt = near.right + 8 + own.width <= innerWidth ? near.right + 8 : near.left - own.width - 8;
  dialog.style.setProperty("--left", within(top === undefined ? besideIt : near.left, innerWidth - own.width));
  dialog.style.setProperty("--top", within(top ?? near.top, innerHeight - own.height));
}

function closesOnCancel(dialog) {
  dialog.querySelector(".cancel").onclick = () => dialog.close();
  dialog.addEventListener("mousedown", ({ target, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
  });
}

function onEnter(input, action) {
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    action();
  });
}

class MentionEditor {
  constructor(dialog, corrections, drawing, follow) {
    Object.assign(this, { dialog, corrections, drawing, follow });
    this.one = (selector) => dialog.querySelector(selector);
    this.input = this.one("input");
    closesOnCancel(dialog);
    this.input.oninput = () => this.drawChoices();
    this.one(".done").onclick = () => this.answer({ kind: "GROUP", people: [...this.group], has_others: this.hasOthers });
    onEnter(this.input, () => (this.input.value.trim() ? this.one(".choices button, .kinds button") : this.group && this.one(".done"))?.click());
    dialog.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      const stops = [...dialog.querySelectorAll("input, button:not([hidden])")];
      stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
    });
  }

  open(place) {
    const { mentions, people, turns } = this.corrections;
    const mention = mentions[place];
    const near = turns.indexOf(mention.turn);
    const nearby = [0, -1, 1, -2, 2].flatMap((step) => turns[near + step]?.speakers ?? []).filter(isPerson);
    const recent = mentions.slice(Math.max(place - 20, 0), place + 5).reverse().flatMap((other) => (other.is_everybody ? [] : other.people));
    const likely = mention.form === "SECOND" ? [...nearby, ...recent] : [...recent, ...nearby];
    const listed = this.corrections.ranked().filter((person) => person.full_name || person.mentions > 1);
    const current = mention.is_everybody ? [] : mention.people;
    this.order = distinct([...current, ...likely, ...listed.map((person) => person.index)]);
    Object.assign(this, { place, mention, group: null, hasOthers: Boolean(mention.has_others), added: [] });
    this.one("h2").textContent = `“${mention.words}”: ${describe(mention, people, Infinity)}`;
    const follow = this.one(".follow");
    follow.hidden = current.length !== 1;
    follow.textContent = `Follow ${people[current[0]]?.name}`;
    follow.onclick = () => {
      this.dialog.close();
      this.follow(current[0], place);
    };
    this.input.value = "";
    this.drawChoices();
    openBeside(this.dialog, this.drawing.marks[place]);
    // On a phone, a keyboard would cover the choices.
    (matchMedia("(pointer: coarse)").matches ? this.one(".cancel") : this.input).focus();
  }

  answer(answer) {
    this.dialog.close();
    this.corrections.apply(...this.added, { type: "answer", mention: this.place, ...answer });
  }

  choose(index) {
    if (!this.group) return this.answer({ kind: "PERSON", people: [index] });
    if (!this.group.delete(index)) this.group.add(index);
    this.redraw();
  }

  add(name, full_name) {
    const index = this.corrections.people.length + this.added.length;
    this.added.push({ type: "add", name, full_name });
    this.order.unshift(index);
    this.choose(index);
  }

  startGroup() {
    this.group = new Set(this.mention.is_everybody ? [] : this.mention.people);
    this.redraw();
  }

  redraw() {
    const stops = () => [...this.dialog.querySelectorAll("button")];
    const text = this.input.value ? null : document.activeElement.textContent;
    this.input.value = "";
    this.drawChoices();
    (stops().find((button) => button.textContent === text) ?? this.input).focus();
  }

  drawChoices() {
    const { corrections, group } = this;
    const typed = this.input.value.trim().replace(/\s+/g, " ");
    const wanted = nameKey(typed);
    const people = [...corrections.people, ...this.added];
    const fit = (name) => [nameKey(name) === wanted, ` ${nameKey(name)}`.includes(` ${wanted}`)].filter(Boolean).length;
    const choice = (text, onclick, ariaPressed = null) => element("button", { onclick, ariaPressed }, text);
    const owner = typed ? corrections.personCalled(typed) : undefined;
    const fitting = this.order.filter((index) => fit(people[index].name)).sort((a, b) => fit(people[b].name) - fit(people[a].name));
    const choices = distinct([owner ?? [], fitting].flat()).slice(0, MOST_CHOICES).map((index) => {
      const button = choice(people[index].name, () => this.choose(index), group && group.has(index));
      button.className = "person";
      button.style.setProperty("--hue", this.drawing.hue(index));
      return button;
    });
    const kinds = (group ? this.groupKinds() : this.kinds()).filter(([text]) => fit(text)).map((kind) => choice(...kind));
    if (typed && owner === undefined && !this.added.some(({ name }) => nameKey(name) === wanted)) {
      kinds.push(choice(`New person: ${typed}`, () => this.add(typed, typed)));
    }
    this.one(".choices").replaceChildren(...choices);
    this.one(".kinds").replaceChildren(...kinds);
    this.one(".done").hidden = !group;
  }

  kinds() {
    const speakers = this.corrections.ranked().filter((person) => person.turns).map((person) => person.index);
    const everybody = { kind: "GROUP", people: speakers, is_everybody: speakers.length > 2 };
    const unnamed = `unnamed (“${this.mention.words}”)`;
    return [
      ["Everybody", () => this.answer(everybody)],
      ["A group…", () => this.startGroup()],
      ["Nobody in particular", () => this.answer({ kind: "GENERIC" })],
      ["Somebody unnamed", () => this.add(unnamed, null)],
      ["Nothing says who", () => this.answer({ kind: "UNKNOWN" })],
      ["Not a person", () => this.answer({ kind: "NONE" })],
    ];
  }

  groupKinds() {
    const toggle = () => {
      this.hasOthers = !this.hasOthers;
      this.redraw();
    };
    return [["and others", toggle, this.hasOthers]];
  }
}

class PersonEditor {
  constructor(dialog, corrections) {
    Object.assign(this, { dialog, corrections, input: dialog.querySelector("input"), select: dialog.querySelector("select") });
    closesOnCancel(dialog);
    dialog.querySelector(".rename").onclick = () => this.rename();
    dialog.querySelector(".merge").onclick = () => this.select.value && this.merge(Number(this.select.value));
    onEnter(this.input, () => this.rename());
  }

  open(person, anchor) {
    const others = this.corrections.ranked().filter((other) => other.index !== person && (other.full_name || other.mentions > 1));
    const { name } = this.corrections.people[person];
    this.person = person;
    this.dialog.querySelector("h2").textContent = this.input.value = name;
    this.select.replaceChildren(new Option("", ""), ...others.map((other) => new Option(other.name, other.index)));
    openBeside(this.dialog, anchor);
    this.input.select();
  }

  // A name that somebody has already makes the two one person.
  rename() {
    const name = this.input.value.trim().replace(/\s+/g, " ");
    const owner = this.corrections.personCalled(name);
    if (name && owner !== undefined && owner !== this.person) return this.merge(owner);
    this.dialog.close();
    if (name && name !== this.corrections.people[this.person].full_name) this.corrections.apply({ type: "rename", person: this.person, name });
  }

  merge(into) {
    this.dialog.close();
    this.corrections.apply({ type: "merge", person: this.person, into });
    this.dialog.parentNode.querySelector(`[data-edit="${into}"]`)?.focus();
  }
}
