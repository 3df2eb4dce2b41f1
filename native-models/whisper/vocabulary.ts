import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../core/errors.ts';
import { range } from '../../core/numbers.ts';
import { readJsonIfPresent } from '../checkpoint/json-file.ts';

// Checking 50,000 entries one by one would delay every start.
const idsSchema = z.custom<Record<string, number>>((ids) => typeof ids === 'object' && ids !== null);
const tokenizerSchema = z.object({
  model: z.object({ vocab: idsSchema, merges: z.custom<unknown[]>(Array.isArray) }),
  added_tokens: z.array(z.object({ id: z.int(), content: z.string() })),
});

/** Byte-level BPE spells a printable byte as itself, and each other byte as the next code from 256 on. */
const isPrintable = (byte: number): boolean => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
const UNPRINTABLE_BYTES = range(256).filter((byte) => !isPrintable(byte));

/** Marks that Whisper learnt from captions for sounds and speaker names, and that nobody says. */
const CAPTION_MARKS =
  /^ ?(?:["#()*+/:;<=>@[\\\]^_`{|}~「」『』]|[<>()[\]{}]{2,3}|-[-([]-?|\(['"]|[♩-♯]+)$|^ [-']$/u;
/** The first two bytes of the music signs, one character to a byte. */
const MUSIC_SIGN_START = /^ ?\xe2\x99$/;

interface Encoder {
  encode(text: string): { ids: number[] };
}

/** A checkpoint's own tokens. Nothing here assumes the stock ids. */
export class Vocabulary {
  readonly endOfText: number;
  readonly startOfTranscript: number;
  readonly noSpeech: number | undefined;
  /** Tokens by language code. */
  readonly languages: ReadonlyMap<string, number>;
  private readonly ids: Record<string, number>;
  private tokenizer: Promise<Encoder> | undefined;
  private readonly merges: () => unknown[];
  private readonly specials = new Map<string, number>();
  private readonly spellings: (string | undefined)[] = [];

  constructor(private readonly folder: string) {
    const { ids, added, merges } = readTokenizer(folder);
    [this.ids, this.merges] = [ids, merges];
    for (const table of [ids, added]) {
      for (const spelling in table) {
        if (spelling.startsWith('<|') && spelling.endsWith('|>')) {
          this.specials.set(spelling.slice(2, -2), table[spelling]);
        } else {
          // Words that a fine-tune added are stored as plain text.
          this.spellings[table[spelling]] ??= table === ids ? spelling : spell(spelling);
        }
      }
    }
    this.endOfText = this.special('endoftext');
    this.startOfTranscript = this.special('startoftranscript');
    this.noSpeech = this.specials.get('nospeech') ?? this.specials.get('nocaptions');
    this.languages = new Map([...this.specials].filter(([name]) => /^[a-z]{2,3}$/.test(name)));
  }

  special(name: string): number {
    const token = this.specials.get(name);
    if (token === undefined)
      throw new UserError(`The tokenizer in ${this.folder} lacks the token <|${name}|>.`);
    return token;
  }

  /** Often only a part of a character: join the bytes of neighbouring tokens before decoding them. */
  bytesOf(token: number): Buffer {
    const codes = Array.from(this.spellings[token] ?? '', (character) => character.charCodeAt(0));
    return Buffer.from(codes.map((code) => (code < 256 ? code : UNPRINTABLE_BYTES[code - 256])));
  }

  /** The tokens that a transcript never holds: caption marks, and every special one but the end. */
  suppressed(vocabularySize: number): number[] {
    return range(vocabularySize).filter((token) => {
      if (token === this.endOfText) return false;
      const bytes = this.bytesOf(token);
      return (
        bytes.length === 0 ||
        CAPTION_MARKS.test(bytes.toString()) ||
        MUSIC_SIGN_START.test(bytes.toString('latin1'))
      );
    });
  }

  /** Special tokens are not recognised in `text`: a user's words stay words. */
  async encode(text: string): Promise<number[]> {
    return (await (this.tokenizer ??= this.loadTokenizer())).encode(text).ids;
  }

  private async loadTokenizer(): Promise<Encoder> {
    const { Tokenizer } = await import('@huggingface/tokenizers');
    const byteLevel = { type: 'ByteLevel', add_prefix_space: false, use_regex: true };
    const definition = {
      model: { type: 'BPE', vocab: this.ids, merges: this.merges() },
      pre_tokenizer: byteLevel,
      decoder: byteLevel,
      normalizer: null,
      post_processor: null,
      added_tokens: [],
    };
    return new Tokenizer(definition, {});
  }
}

function spell(text: string): string {
  const codes = Array.from(Buffer.from(text), (byte) =>
    isPrintable(byte) ? byte : 256 + UNPRINTABLE_BYTES.indexOf(byte),
  );
  return String.fromCharCode(...codes);
}

/** Fine-tunes come with either of the two layouts that transformers writes. */
function readTokenizer(folder: string) {
  const whole = readJsonIfPresent(join(folder, 'tokenizer.json'), tokenizerSchema);
  if (whole) {
    const added = Object.fromEntries(whole.added_tokens.map(({ content, id }) => [content, id]));
    return { ids: whole.model.vocab, added, merges: () => whole.model.merges };
  }
  const ids = readJsonIfPresent(join(folder, 'vocab.json'), idsSchema);
  const mergesPath = join(folder, 'merges.txt');
  if (!ids || !existsSync(mergesPath)) {
    throw new UserError(
      `${folder} has no tokenizer: copy in the tokenizer.json of the model it was tuned from.`,
    );
  }
  return {
    ids,
    added: readJsonIfPresent(join(folder, 'added_tokens.json'), idsSchema) ?? {},
    merges: () =>
      readFileSync(mergesPath, 'utf8')
        .split(/\r?\n/)
        .filter((line) => line && !line.startsWith('#version')),
  };
}
