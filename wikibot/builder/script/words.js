// Comparing and phrasing words, as the bot does.

/** @param {string} name */
export const fold = (name) =>
  name.replace(/_/g, " ").trim().split(/\s+/).join(" ").toLowerCase().replace(/ß/g, "ss");

/** @param {string} name */
export const squashed = (name) => fold(name).replace(/[^\p{L}\p{N}]/gu, "");

/** An amount to six decimal places, which keeps 0.1 + 0.2 at 0.3. @param {number} value */
export const exact = (value) => Math.round(value * 1e6) / 1e6 + 0;

/** @param {number[]} values */
export const sum = (values) => exact(values.reduce((total, value) => total + value, 0));

/** @param {number} value */
export const number = (value) => String(exact(value)).replace("-", "−");

/** @param {number} value */
export const signed = (value) => (value > 0 ? `+${number(value)}` : number(value));

/** @param {number} count @param {string} noun @param {string} [plural] */
export const counted = (count, noun, plural) => `${count} ${count === 1 ? noun : plural || `${noun}s`}`;

/** @param {string[]} words */
export const listed = (words, joint = "and") =>
  words.length > 1 ? `${words.slice(0, -1).join(", ")} ${joint} ${words[words.length - 1]}` : words.join("");

/** @param {string} noun */
export const withArticle = (noun) => `${/^[aeiou]/i.test(noun) ? "an" : "a"} ${noun}`;

/** @param {string} text */
export const capitalised = (text) => text.slice(0, 1).toUpperCase() + text.slice(1);

/** @param {string} text */
export const quoted = (text) => `“${text.length > 60 ? `${text.slice(0, 59)}…` : text}”`;

/** For example "1 point" or "3 XP". @param {number} points @param {string} name */
export function amount(points, name) {
  const unit = name.endsWith("ss") ? name : name.replace(/s$/, "");
  return `${number(points)} ${Math.abs(points) === 1 ? unit : name}`;
}

/** The choice that is most like a name. @param {string} name @param {string[]} choices */
export function nearest(name, choices) {
  const scored = choices.map((choice) => {
    const [a, b] = [fold(choice), fold(name)];
    return { choice, a, score: lettersInCommon(a, b) / (a.length + b.length) };
  });
  return scored.sort((x, y) => y.score - x.score || (x.a < y.a ? 1 : -1))[0]?.choice ?? "";
}

/** The longest run that two words share, plus the same for what lies on each side of it.
 * @param {string} a @param {string} b @returns {number} */
function lettersInCommon(a, b) {
  let [inA, inB, longest] = [0, 0, 0];
  for (let i = 0; i < a.length; i++) {
    for (let j = 0; j < b.length; j++) {
      let size = 0;
      while (i + size < a.length && a[i + size] === b[j + size]) size++;
      if (size > longest) [inA, inB, longest] = [i, j, size];
    }
  }
  if (!longest) return 0;
  const before = lettersInCommon(a.slice(0, inA), b.slice(0, inB));
  return before + longest + lettersInCommon(a.slice(inA + longest), b.slice(inB + longest));
}

/** Look a name up without finding what every object inherits, such as "constructor".
 * @template T @param {Record<string, T>} table @param {string} name @returns {T | undefined} */
export const own = (table, name) => (Object.keys(table).includes(name) ? table[name] : undefined);
