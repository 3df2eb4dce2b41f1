/** Languages that are written in the Bengali script. */
export const usesBengaliScript = (language: string): boolean => language === 'bn' || language === 'as';

/** Unicode lays the two scripts out alike, this far apart. */
const BLOCK_DISTANCE = 0x80;
/** The places in Bengali's block that are empty, though Devanagari has a sign there, and what to write instead. */
const NEAREST: Partial<Record<number, string>> = {
  0x98d: 'এ',
  0x98e: 'এ',
  0x991: 'ও',
  0x992: 'ও',
  0x9b3: 'ল',
  0x9b5: 'ব',
  0x9c5: 'ে',
  0x9c6: 'ে',
  0x9c9: 'ো',
  0x9ca: 'ো',
};
/** Devanagari's letters, vowel signs and digits. The dandas between them are Bengali's too. */
const DEVANAGARI = /[\u0900-\u0963\u0966-\u096f]/gu;
const NO_BENGALI_SIGN = /[\u0970-\u097f]|(?!\p{sc=Bengali})[\u0980-\u09ff]/gu;

/**
 * Respells any Devanagari in `text` letter for letter in Bengali script, as NFC.
 * Whisper knows how alike the blocks are, and itself writes into their empty places; that is mended too.
 */
export function inBengaliScript(text: string): string {
  return text
    .normalize('NFD')
    .replace(/(?<=[\p{L}\p{M}])(?<!\u094d)\u092f(?!\u093c)/gu, '\u09af\u09bc')
    .replace(DEVANAGARI, (sign) => String.fromCharCode(sign.charCodeAt(0) + BLOCK_DISTANCE))
    .replace(NO_BENGALI_SIGN, (sign) => NEAREST[sign.charCodeAt(0)] ?? '')
    .normalize('NFC');
}

export const inLatinDigits = (text: string): string =>
  text.replace(/[০-৯]/g, (digit) => String(digit.charCodeAt(0) - 0x9e6));
