// Wires each conversation up: following a person, the buttons and the keys.

// Keys go to the conversation that was last used.
let keyActions;

function setUp(conversation) {
  const one = (selector) => conversation.querySelector(selector);
  const all = (selector) => [...conversation.querySelectorAll(selector)];
  const data = JSON.parse(one("script").textContent);
  const corrections = new Corrections(data, refresh);
  const drawing = new Drawing(conversation, corrections);
  const { marks } = drawing;
  const mentionEditor = new MentionEditor(one(".mention-editor"), corrections, drawing, (index, place) => {
    follow(index);
    select(marks[place]);
  });
  const personEditor = new PersonEditor(one(".person-editor"), corrections);
  let person, speaker, current;
  let followed = [];

  function refresh() {
    const focused = document.activeElement.dataset.edit;
    drawing.draw();
    one(`[data-edit="${focused}"]`)?.focus();
    one(".undo").disabled = !corrections.steps.length;
    one(".redo").hidden = !corrections.undone.length;
    one(".save-cast").disabled = !castOf(corrections);
    filterPeople();
    if (drawing.listed.has(person) && (speaker === undefined || drawing.listed.has(speaker))) follow(person, speaker);
    else follow();
    current?.classList.add("current");
  }

  // With a speaker, only what that speaker says about the person counts.
  function follow(newPerson, newSpeaker) {
    [person, speaker] = [newPerson, newSpeaker];
    const counts = (mention) => !mention.is_everybody && mention.people.includes(person) && (speaker === undefined || (mention.turn.speakers.includes(speaker) && isTalkAbout(mention)));
    followed = marks.filter((mark, place) => mark.classList.toggle("followed", counts(corrections.mentions[place])));
    corrections.turns.forEach((turn, place) => {
      const speaks = speaker === undefined && turn.speakers.includes(person);
      drawing.turns[place].classList.toggle("spoken", speaks);
      drawing.turns[place].classList.toggle("involved", speaks || turn.mentions.some(counts));
    });
    for (const button of all("aside [data-follow]")) button.ariaPressed = isFollowed(button);
    conversation.classList.toggle("following", person !== undefined);
    one(".steps").hidden = person === undefined;
    showStatus();
  }

  const targetOf = ({ dataset }) => [dataset.follow, dataset.by].map((index) => index && Number(index));
  const isFollowed = (button) => String(targetOf(button)) === String([person, speaker]);

  // The current mention is the text's one stop for the Tab key.
  function select(mark) {
    current?.classList.remove("current");
    (current ?? marks[0]).tabIndex = -1;
    current = mark;
    current.classList.add("current");
    current.tabIndex = 0;
    current.focus({ preventScroll: true });
    showStatus();
  }

  function step(direction, stops, from = current) {
    if (!stops.length) return;
    const isBeyond = (mark) => from?.compareDocumentPosition(mark) & (direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING);
    select(direction > 0 ? (stops.find(isBeyond) ?? stops[0]) : (stops.findLast(isBeyond) ?? stops.at(-1)));
    current.scrollIntoView({ block: stops === followed ? "center" : "nearest" });
  }

  function move(direction) {
    const skipsQuiet = !one(".label-all").checked;
    const stops = marks.filter((mark) => mark.offsetParent && !(skipsQuiet && mark.matches(".quiet")));
    // Start from what is on the screen, if the reader has scrolled away.
    const top = (mark) => mark.getBoundingClientRect().top;
    const isLost = !current || top(current) < 0 || top(current) > innerHeight;
    step(direction, stops, isLost ? (stops.findLast((mark) => top(mark) < 0) ?? null) : current);
  }

  function showStatus() {
    const count = corrections.steps.length;
    let status = count ? `${count} correction${count === 1 ? "" : "s"}` : "Click to correct.";
    if (count && !corrections.isKept) status += ", which this browser will not keep. Save them.";
    if (person !== undefined) {
      const who = [speaker, person].filter(isPerson).map((index) => corrections.people[index].name).join(" → ");
      const place = followed.includes(current) ? `${followed.indexOf(current) + 1} of ` : "";
      status = `${who}: ${place}${followed.length} mention${followed.length === 1 ? "" : "s"}`;
    }
    one(".status").textContent = status;
  }

  function filterPeople() {
    const wanted = nameKey(one("aside input").value);
    for (const button of all(".people [data-follow]")) {
      button.closest("tr").hidden = !nameKey(`${button.textContent} ${button.title}`).includes(wanted);
    }
  }

  function correct(mark) {
    select(mark);
    mentionEditor.open(marks.indexOf(mark));
  }

  const keys = {
    n: () => step(1, followed),
    p: () => step(-1, followed),
    j: () => move(1),
    k: () => move(-1),
    Escape: () => follow(),
    "Control+z": () => corrections.undo(),
    "Control+Shift+z": () => corrections.redo(),
    "Control+y": () => corrections.redo(),
  };
  const buttons = {
    ".next": keys.n,
    ".previous": keys.p,
    ".clear": keys.Escape,
    ".undo": keys["Control+z"],
    ".redo": keys["Control+y"],
    ".save-cast": () => download(`${data.stem}.cast.yml`, castOf(corrections)),
    ".save-markup": () => download(`${data.stem}.markup.txt`, markupOf(corrections)),
  };
  for (const [selector, action] of Object.entries(buttons)) one(selector).onclick = action;
  keyActions ??= keys;
  for (const type of ["focusin", "pointerdown"]) conversation.addEventListener(type, () => (keyActions = keys));

  conversation.addEventListener("click", ({ target }) => {
    const [button, edit, mark] = ["[data-follow]", "[data-edit]", ".turn mark"].map((selector) => target.closest(selector));
    if (edit) personEditor.open(Number(edit.dataset.edit), edit);
    else if (mark) correct(mark);
    else if (button && isFollowed(button)) follow();
    else if (button) {
      follow(...targetOf(button));
      if (button.closest("aside")) step(1, followed, null);
    }
  });
  one(".transcript").addEventListener("keydown", (event) => {
    const actions = { Enter: () => correct(event.target), " ": () => correct(event.target), ArrowRight: keys.j, ArrowLeft: keys.k };
    if (!event.target.matches("mark") || event.altKey || event.metaKey || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  });
  one(".only").onchange = ({ target }) => {
    conversation.classList.toggle("only-involved", target.checked);
    (followed.includes(current) ? current : one(".involved"))?.scrollIntoView({ block: "center" });
  };
  // A browser may restore a switch on reload, without an event.
  for (const box of all(".controls input")) box.autocomplete = "off";
  one(".label-all").onchange = ({ target }) => conversation.classList.toggle("labels-all", target.checked);
  one("aside input").oninput = filterPeople;
  const narrow = matchMedia("(max-width: 44rem)");
  (narrow.onchange = () => (one("aside details").open = !narrow.matches))();
  if (marks.length) marks[0].tabIndex = 0;
  refresh();
}

function addMenu(conversations) {
  const options = [...conversations].map((conversation) => new Option(conversation.querySelector("h1").textContent));
  const menu = element("select", { ariaLabel: "Go to a transcript" }, ...options);
  menu.onchange = () => conversations[menu.selectedIndex].scrollIntoView();
  document.body.prepend(element("nav", {}, `${conversations.length} transcripts: `, menu));
}

const conversations = document.querySelectorAll(".conversation");
conversations.forEach(setUp);
if (conversations.length > 1) addMenu(conversations);

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.target.closest("dialog[open], input[type=search], select")) return;
  const hasControl = event.ctrlKey || event.metaKey;
  const action = keyActions?.[hasControl ? `Control+${event.shiftKey ? "Shift+" : ""}${event.key.toLowerCase()}` : event.key];
  if (action) event.preventDefault();
  action?.();
});
