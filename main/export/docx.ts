import { Document, HeadingLevel, Packer, Paragraph, TextRun } from 'docx';
import { blocksOf, labelOf, type Publication } from '../../core/formats/publication.ts';

/** Word takes the font and the language for Bengali, and for Japanese, from settings of their own. */
const FONTS = { ascii: 'Calibri', hAnsi: 'Calibri', cs: 'Nirmala UI', eastAsia: 'Yu Gothic' };
const RIGHT_TO_LEFT = ['ar', 'fa', 'he', 'ps', 'sd', 'ur', 'yi'];

export function writeDocx(publication: Publication): Promise<Uint8Array> {
  const paragraphs = blocksOf(publication).map(({ stamp, speaker, text, language }) => {
    const rightToLeft = RIGHT_TO_LEFT.includes(language) || undefined;
    const tagged = language ? { value: language, eastAsia: language, bidirectional: language } : undefined;
    return new Paragraph({
      bidirectional: rightToLeft,
      children: [
        ...(stamp === undefined ? [] : [new TextRun({ text: `[${stamp}] `, color: '666666' })]),
        ...(speaker === undefined ? [] : [new TextRun({ text: labelOf(speaker), bold: true })]),
        new TextRun({ text, language: tagged, rightToLeft }),
      ],
    });
  });
  const document = new Document({
    title: publication.name,
    creator: 'Tapescript',
    lastModifiedBy: 'Tapescript',
    styles: {
      default: {
        document: { run: { font: FONTS, size: 22 }, paragraph: { spacing: { after: 160, line: 288 } } },
      },
    },
    sections: [
      {
        children: [new Paragraph({ heading: HeadingLevel.HEADING_1, text: publication.name }), ...paragraphs],
      },
    ],
  });
  return Packer.toBuffer(document);
}
