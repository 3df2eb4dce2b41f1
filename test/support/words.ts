/** Recognised words, one after another, from a text and a pace. */
export function say(text, startMs = 0, { eachMs = 300, probability = 0.9, language = 'en' } = {}) {
  return text.split(' ').map((word, index) => ({
    text: ` ${word}`,
    startMs: startMs + index * eachMs,
    endMs: startMs + (index + 1) * eachMs,
    probability,
    language,
  }));
}

export const spoken = (words) =>
  [...words]
    .map((word) => word.text)
    .join('')
    .trim();

export const span = (startMs, endMs) => ({ startMs, endMs });
