/** Languages that are written in the Bengali script. */
export const usesBengaliScript = (language: string): boolean => language === 'bn' || language === 'as';

/** Unicode lays the two scripts out alike, this far apart. */
const BLOCK_DISTANCE = 0x80;
/** Devanagari signs with no twin in that place. */
const NEAREST: Partial<Record<string, string>> = {
  व: 'ব',
  ळ: 'ল',
  ऍ: 'এ',
  ऎ: 'এ',
  ऑ: 'ও',
  ऒ: 'ও',
  'ॅ': 'ে',
  'ॆ': 'ে',
  'ॉ': 'ো',
  'ॊ': 'ো',
};
/** Up to the vowel signs and the digits, without the dandas, which both scripts share. */
const DEVANAGARI = /[\u0900-\u0963\u0966-\u097f]/gu;

/** Respells any Devanagari in `text` letter for letter in Bengali script, as NFC. */
export function inBengaliScript(text: string): string {
  return text
    .normalize('NFD')
    .replace(/(?<=[\p{L}\p{M}])(?<!्)य(?!़)/gu, 'য়')
    .replace(DEVANAGARI, (sign) => {
      const twin = NEAREST[sign] ?? String.fromCharCode(sign.charCodeAt(0) + BLOCK_DISTANCE);
      return sign < '\u0970' && /\p{sc=Bengali}/u.test(twin) ? twin : '';
    })
    .normalize('NFC');
}
