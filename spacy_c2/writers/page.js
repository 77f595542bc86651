"use strict";

// Keys go to the conversation in which somebody was last followed.
let keyActions = {};

function setUp(conversation) {
  const one = (selector) => conversation.querySelector(selector);
  const all = (selector) => [...conversation.querySelectorAll(selector)];
  const nameOf = (person) => one(`.people [data-follow="${person}"]`).dataset.name;
  let person, speaker;
  let marks = [];
  let position = -1;

  // With a speaker, only what that speaker says about the person counts.
  function follow(newPerson, newSpeaker) {
    [person, speaker, position] = [newPerson, newSpeaker, -1];
    for (const element of all(".followed, .current, .involved")) {
      element.classList.remove("followed", "current", "involved", "spoken");
    }
    const scope = speaker ? `[data-speakers~="${speaker}"]` : "";
    marks = person ? all(`${scope} mark[data-people~="${person}"]`) : [];
    for (const mark of marks) {
      mark.classList.add("followed");
      mark.closest(".turn").classList.add("involved");
    }
    if (person && !speaker) {
      for (const turn of all(`[data-speakers~="${person}"]`)) turn.classList.add("involved", "spoken");
    }
    for (const button of all("aside [data-follow]")) {
      button.setAttribute("aria-pressed", button.dataset.follow === person && button.dataset.by === speaker);
    }
    conversation.classList.toggle("following", Boolean(person));
    one(".steps").hidden = !person;
    keyActions = person ? { n: () => step(1), p: () => step(-1), Escape: () => follow() } : {};
    showStatus();
  }

  function select(index) {
    marks[position]?.classList.remove("current");
    position = index;
    marks[position].classList.add("current");
    showStatus();
  }

  function step(direction) {
    if (!marks.length) return;
    const from = position < 0 && direction < 0 ? 0 : position;
    select((from + direction + marks.length) % marks.length);
    marks[position].scrollIntoView({ block: "center" });
  }

  function showStatus() {
    let status = "Choose a person to follow.";
    if (person) {
      const who = (speaker ? `${nameOf(speaker)} → ` : "") + nameOf(person);
      const place = position < 0 ? "" : `${position + 1} of `;
      status = `${who}: ${place}${marks.length} mention${marks.length === 1 ? "" : "s"}`;
    }
    one(".status").textContent = status;
  }

  conversation.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-follow]");
    const mark = target.closest("mark[data-people]");
    if (button) {
      if (button.dataset.follow === person && button.dataset.by === speaker) return follow();
      follow(button.dataset.follow, button.dataset.by);
      if (button.closest("aside")) step(1);
    } else if (mark) {
      if (!marks.includes(mark)) follow(mark.dataset.people.split(" ")[0]);
      select(marks.indexOf(mark));
    }
  });
  one(".next").addEventListener("click", () => step(1));
  one(".previous").addEventListener("click", () => step(-1));
  one(".clear").addEventListener("click", () => follow());
  one(".only").addEventListener("change", ({ target }) => {
    conversation.classList.toggle("only-involved", target.checked);
    (marks[position] ?? one(".involved"))?.scrollIntoView({ block: "center" });
  });
  one("input[type=search]")?.addEventListener("input", ({ target }) => {
    const wanted = target.value.trim().toLowerCase();
    for (const button of all(".people [data-follow]")) {
      button.closest("tr").hidden = !button.dataset.name.toLowerCase().includes(wanted);
    }
  });
}

function addMenu(conversations) {
  const menu = document.createElement("select");
  menu.setAttribute("aria-label", "Go to a transcript");
  for (const conversation of conversations) {
    menu.add(new Option(conversation.querySelector("h1").textContent));
  }
  menu.addEventListener("change", () => conversations[menu.selectedIndex].scrollIntoView());
  const nav = document.createElement("nav");
  nav.append(`${conversations.length} transcripts: `, menu);
  document.body.prepend(nav);
}

const conversations = document.querySelectorAll(".conversation");
conversations.forEach(setUp);
if (conversations.length > 1) addMenu(conversations);

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input[type=search], select");
  if (!isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) keyActions[event.key]?.();
});
