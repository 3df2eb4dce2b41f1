import { blocksOf, escapeAttribute, escapeMarkup, type Publication } from '../formats/publication.ts';

const STYLE = `
:root { color-scheme: light dark; font: 1.1rem/1.7 system-ui, 'Noto Sans Bengali', 'Noto Sans JP', sans-serif; }
body { max-width: 46rem; margin: 0 auto; padding: 1rem 1rem 6rem; }
h1 { font-size: 1.5rem; }
p { content-visibility: auto; contain-intrinsic-size: auto 6rem; }
p button { padding: 0; border: 0; background: none; color: inherit; opacity: 0.7; font: inherit; font-size: 0.8em; }
p button, span { cursor: pointer; }
.now { border-radius: 4px; background: light-dark(#ffdcc8, #6b3420); }
footer { position: fixed; inset: auto 0 0; padding: 0.6rem; background: Canvas; border-top: 1px solid GrayText; text-align: center; }
audio { width: min(46rem, 100%); vertical-align: middle; }
@media print { footer { display: none; } p { content-visibility: visible; } }`;

/** The sound is in pieces, as no browser takes ten hours in one string. */
const SCRIPT = `
const [audio, chooser] = ['audio', 'label'].map((name) => document.querySelector(name));
const pieces = [...document.querySelectorAll('script[type="text/plain"]')].map((piece) => {
  const text = atob(piece.textContent), bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  piece.remove();
  return bytes;
});
const load = (blob) => { audio.src = URL.createObjectURL(blob); audio.hidden = false; chooser.hidden = true; };
if (pieces.length > 0) load(new Blob(pieces.splice(0), { type: 'audio/webm' }));
chooser.onchange = ({ target }) => load(target.files[0]);
const words = [...document.querySelectorAll('span')].map((element) => [Number(element.dataset.t), element]).sort(([a], [b]) => a - b);
document.querySelector('main').onclick = ({ target }) => {
  if (!target.dataset.t || !audio.src || !getSelection().isCollapsed) return;
  audio.currentTime = target.dataset.t / 1000;
  audio.play();
};
let lit;
function follow() {
  let [low, high] = [0, words.length];
  while (low < high) { const middle = (low + high) >> 1; if (words[middle][0] > 1000 * audio.currentTime + 1) high = middle; else low = middle + 1; }
  const word = words[low - 1]?.[1];
  if (word !== lit) { lit?.classList.remove('now'); (lit = word)?.classList.add('now'); }
}
audio.onplay = function frame() { follow(); if (!audio.paused) requestAnimationFrame(frame); };
audio.onseeked = () => { follow(); lit?.scrollIntoView({ block: 'nearest' }); };`;

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; media-src blob:";

/** A page that needs no other file. Each `soundPiece` goes between its two halves; without any, it asks for the recording. */
export function writePage(publication: Publication): [string, string] {
  const paragraphs = blocksOf(publication).map(({ stamp, speaker, text, words, language }) => {
    const spans = words.map(({ from, to, startMs }, index) => {
      const gap = index > 0 && words[index - 1].to < from ? ' ' : '';
      return `${gap}<span data-t=${startMs}>${escapeMarkup(text.slice(from, to))}</span>`;
    });
    const time = stamp === undefined ? '' : `<button data-t=${words[0].startMs}>${stamp}</button> `;
    const label = speaker === undefined ? '' : `<b>${escapeMarkup(speaker)}:</b> `;
    return `<p dir="auto" lang="${escapeAttribute(language)}">${time}${label}${spans.join('')}</p>\n`;
  });
  const title = escapeMarkup(publication.name);
  const head = `<!doctype html>
<html lang="${escapeAttribute(publication.transcript.language ?? 'en')}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="${POLICY}">
<title>${title}</title>
<style>${STYLE}</style>
<main>
<h1>${title}</h1>
${paragraphs.join('')}</main>
<footer><audio controls hidden></audio><label lang="en">Recording to play: <input type="file"></label></footer>
`;
  return [head, `<script>${SCRIPT}</script>\n</html>\n`];
}

export const soundPiece = (base64: string): string => `<script type="text/plain">${base64}</script>\n`;
