// The corrected answers as files. The markup is that of markup.py, and a test holds them equal.

function markupOf({ data, people, turns }) {
  const hex = (byte) => `%${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  const signs = new RegExp(data.markup.in_name, "g");
  const escaped = (name) => name.replace(signs, (sign) => [...new TextEncoder().encode(sign)].map(hex).join(""));

  function key(who) {
    const name = isPerson(who) ? people[who].full_name : who;
    return name === null ? `?${who}` : escaped(name);
  }

  function whoOf(mention) {
    if (mention.is_everybody) return "*all";
    const keys = mention.people.map(key);
    if (mention.kind !== "GROUP") return { GENERIC: "*", UNKNOWN: "?", NONE: "-" }[mention.kind] ?? keys[0];
    if (!keys.length && mention.cluster) keys.push(`?group${mention.cluster}`);
    return keys.join("+") + (keys.length < 2 || mention.has_others ? "+" : "");
  }

  function marked(words, mention) {
    if (mention.kind === "NONE" && mention.form === "NOUN") return words;
    const who = whoOf(mention);
    return who === words && mention.form === "NOUN" ? `{${words}}` : `{${words}|${who}}`;
  }

  const cast = people.flatMap((person, index) => (person.in_cast && !person.is_merged ? [key(index).replaceAll(",", "%2C")] : []));
  const rows = [data.markup.header, `# source: ${data.source}`];
  if (cast.length) rows.push(`# cast: ${cast.join(", ")}`);
  for (const { speakers, pieces, mentions } of turns) {
    const speech = pieces.map(([words, index]) => (index === null ? words : marked(words, mentions[index])));
    rows.push(`${speakers.map(key).join(" & ")}: ${speech.join("")}`);
  }
  return `${rows.join("\n")}\n`;
}

// The speakers and whoever the user has vouched for. Other names are the model's guesses.
function castOf(corrections) {
  const chosen = new Set(corrections.mentions.flatMap((mention) => (mention.is_corrected ? mention.people : [])));
  const members = corrections.ranked().filter((person) => person.full_name && (person.in_cast || person.turns || chosen.has(person.index)));
  // JSON's strings are YAML's too, once these characters are escaped.
  const quoted = (text) => JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const taken = new Set(members.map((person) => nameKey(person.full_name)));
  const isFree = (name) => !taken.has(nameKey(name)) && taken.add(nameKey(name));
  const entries = members.map((person) => {
    const aliases = [...person.labels, ...person.aliases].filter(isFree);
    return [
      `- name: ${quoted(person.full_name)}\n`,
      person.id ? `  id: ${quoted(person.id)}\n` : "",
      aliases.length ? `  aliases: [${aliases.map(quoted).join(", ")}]\n` : "",
      person.pronouns ? `  pronouns: ${quoted(person.pronouns)}\n` : "",
    ].join("");
  });
  return entries.join("");
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
