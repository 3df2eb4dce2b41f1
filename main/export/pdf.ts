import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { buffer } from 'node:stream/consumers';
import { create, type Font } from 'fontkit';
import PdfDocument from 'pdfkit';
import { UserError } from '../../core/errors.ts';
import { blocksOf, type Note, type Publication } from '../../core/formats/publication.ts';
import { last } from '../../core/lists.ts';
import { splitWords } from '../../core/text/words.ts';
import { PDF_FONTS } from './pdf-fonts.ts';

/** A4, in points. */
const PAGE = { width: 595, height: 842, margin: 64 };
const [BENGALI, JAPANESE] = [1, 2];
const STYLES = {
  title: { size: 17, colour: '#000000' },
  label: { size: 8.5, colour: '#8a3010' },
  text: { size: 10.5, colour: '#000000' },
};
const LEADING = 1.6;
/** A few names in another script are worth a note. More, and the document would be useless. */
const MOST_MISSING_SHARE = 0.02;

interface Run {
  readonly font: number;
  text: string;
}

/** Sets text in whichever of the fonts has each character, as PDFKit knows only one at a time. */
class Typesetter {
  readonly document: PDFKit.PDFDocument;
  readonly missing: string[] = [];
  private readonly paths = PDF_FONTS.map((name) => createRequire(import.meta.url).resolve(name));
  private readonly fonts = this.paths.map((path) => create(readFileSync(path)) as Font);
  private readonly choices = new Map<string, number>();
  private y = Infinity;
  private pages = 0;

  constructor(
    title: string,
    private readonly isJapanese: boolean,
  ) {
    this.document = new PdfDocument({
      autoFirstPage: false,
      font: this.paths[0],
      info: { Title: title, Creator: 'Tapescript' },
    });
  }

  /** Begins a page unless this one has room for `height` more. */
  reserve(height: number): void {
    if (this.y + height <= PAGE.height - PAGE.margin) return;
    this.document.addPage({ size: [PAGE.width, PAGE.height], margin: 0 });
    this.y = PAGE.height - PAGE.margin / 2;
    this.draw([{ font: 0, text: String(++this.pages) }], PAGE.width / 2, STYLES.label);
    this.y = PAGE.margin;
  }

  skip(height: number): void {
    this.y += height;
  }

  /** Lines break between words, and within one only if it is longer than a line. */
  set(text: string, style: (typeof STYLES)['text'], words = splitWords(text)): void {
    const room = PAGE.width - 2 * PAGE.margin;
    let [line, filled]: [Run[], number] = [[], 0];
    const finishLine = (): void => {
      this.reserve(style.size * LEADING);
      this.skip(style.size * LEADING);
      this.draw(line, PAGE.margin, style);
      [line, filled] = [[], 0];
    };
    const add = (piece: string, mayBeCut: boolean): void => {
      const runs = this.runsOf(piece);
      const width = runs.reduce((total, run) => total + this.widthOf(run, style.size), 0);
      if (width > room && mayBeCut) {
        for (const { segment } of new Intl.Segmenter().segment(piece)) add(segment, false);
        return;
      }
      if (filled > 0 && filled + width > room) finishLine();
      for (const run of runs) {
        if (line.at(-1)?.font === run.font) last(line).text += run.text;
        else line.push(run);
      }
      filled += width;
    };
    const starts = [0, ...words.slice(1).map(({ from }) => from)];
    starts.forEach((from, index) => add(text.slice(from, starts.at(index + 1)), true));
    finishLine();
  }

  private fontFor(character: string): number {
    const code = character.codePointAt(0) ?? 0;
    const isOwn = (font: number): boolean => this.fonts[font].hasGlyphForCodePoint(code);
    const preferred = /[\p{sc=Bengali}।॥]/u.test(character)
      ? [BENGALI]
      : this.isJapanese && code > 0x2000
        ? [JAPANESE]
        : [];
    const font = this.choices.get(character) ?? [...preferred, ...this.fonts.keys()].find(isOwn) ?? -1;
    this.choices.set(character, font);
    return font;
  }

  private runsOf(text: string): Run[] {
    const runs: Run[] = [];
    for (const character of text) {
      const previous = runs.at(-1);
      const font = previous && /[ \u200c\u200d]/.test(character) ? previous.font : this.fontFor(character);
      if (font < 0 && /\p{Default_Ignorable_Code_Point}/u.test(character)) continue;
      if (font < 0) this.missing.push(character);
      if (previous?.font === font) previous.text += character;
      else runs.push(font < 0 ? { font: JAPANESE, text: '□' } : { font, text: character });
    }
    return runs;
  }

  private widthOf({ font, text }: Run, size: number): number {
    return this.document.font(this.paths[font], size).widthOfString(text);
  }

  /**
   * Bengali's glyphs are not in the order of its letters, so copying and searching need the true text.
   * Readers place that by the page's own axes, which PDFKit turns upside down, and by the size of any font.
   */
  private markAs(actual: string, size: number, write: () => unknown): void {
    const { document } = this;
    const flip = () => document.save().transform(1, 0, 0, -1, 0, PAGE.height);
    flip().addContent(`/F1 ${size} Tf`).markContent('Span', { actual });
    flip();
    write();
    document.restore().endMarkedContent().restore();
  }

  private draw(runs: readonly Run[], left: number, { size, colour }: (typeof STYLES)['text']): void {
    const { document } = this;
    let x = left;
    for (const run of runs) {
      const width = this.widthOf(run, size);
      const write = () =>
        document.fillColor(colour).text(run.text, x, this.y, { lineBreak: false, baseline: 'alphabetic' });
      const isShaped = run.font === BENGALI || /\p{M}/u.test(run.text);
      if (isShaped) this.markAs(run.text, size, write);
      else write();
      x += width;
    }
  }
}

export async function writePdf(publication: Publication, note: Note): Promise<Uint8Array> {
  const { name, transcript } = publication;
  const typesetter = new Typesetter(name, transcript.language === 'ja');
  typesetter.set(name, STYLES.title);
  let characters = name.length;
  for (const { stamp, speaker, text, words } of blocksOf(publication)) {
    const label = [speaker, stamp].filter(Boolean).join('   ');
    typesetter.skip(STYLES.text.size * 0.8);
    typesetter.reserve(2 * STYLES.text.size * LEADING);
    if (label) typesetter.set(label, STYLES.label);
    typesetter.set(text, STYLES.text, [...words]);
    characters += text.length;
  }
  const { missing, document } = typesetter;
  const lack = `The PDF's fonts have Latin, Greek, Cyrillic, Devanagari, Bengali and Japanese, and lack ${[...new Set(missing)].slice(0, 8).join(' ')}`;
  if (missing.filter((character) => /\p{L}/u.test(character)).length > MOST_MISSING_SHARE * characters)
    throw new UserError(`${lack}. Export DOCX or HTML, and print that.`);
  if (missing.length > 0) note(`${lack}, which show as boxes.`);
  document.end();
  return buffer(document);
}
