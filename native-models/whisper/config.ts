import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../core/errors.ts';
import { range } from '../../core/numbers.ts';
import { readJsonIfPresent } from '../checkpoint/json-file.ts';

export const WINDOW_MS = 30_000;
export const POSITION_MS = 20;
export const AUDIO_POSITIONS = WINDOW_MS / POSITION_MS;

export interface Head {
  readonly layer: number;
  readonly head: number;
}

export interface WhisperConfig {
  readonly width: number;
  readonly melBands: number;
  readonly vocabularySize: number;
  readonly textPositions: number;
  readonly encoder: Stack;
  readonly decoder: Stack;
  readonly multilingual: boolean;
  /** The cross-attention heads to time words by, in order of layer. */
  readonly alignmentHeads: readonly Head[];
  /** Whether the heads are only candidates, of which the sharpest are picked in each window. */
  readonly headsAreGuessed: boolean;
  /** The tokens that a fine-tune was trained to start with; they name its language. */
  readonly forcedTokens: readonly number[];
}

export interface Stack {
  readonly layers: number;
  readonly heads: number;
  readonly hiddenWidth: number;
}

const count = z.int().positive();
const forcedTokens = z.array(z.tuple([z.int(), z.int().nullable()])).nullish();
const modelSchema = z.object({
  model_type: z.literal('whisper'),
  d_model: count,
  num_mel_bins: count,
  vocab_size: count,
  max_source_positions: z.literal(AUDIO_POSITIONS).optional(),
  max_target_positions: count.default(448),
  encoder_layers: count,
  encoder_attention_heads: count,
  encoder_ffn_dim: count,
  decoder_layers: count,
  decoder_attention_heads: count,
  decoder_ffn_dim: count,
  activation_function: z.literal('gelu').optional(),
  forced_decoder_ids: forcedTokens,
});
const generationSchema = z.object({
  alignment_heads: z.array(z.tuple([z.int(), z.int()])).nullish(),
  is_multilingual: z.boolean().nullish(),
});

const ENGLISH_ONLY_VOCABULARY = 51_864;

/** OpenAI's heads as `layer.head`, by width, decoder layers and mel bands. Fine-tunes keep their base's. */
const STOCK_HEADS: Partial<Record<string, string>> = {
  '384,4,80': '2.2 3.0 3.2 3.3 3.4 3.5',
  '512,6,80': '3.1 4.2 4.3 4.7 5.1 5.2 5.4 5.6',
  '768,12,80': '5.3 5.9 8.0 8.4 8.7 8.8 9.0 9.7 9.9 10.5',
  '1024,24,80': '13.15 15.4 15.15 16.1 20.0 23.4',
  '1280,32,128': '7.0 10.17 12.18 13.12 16.1 17.14 19.11 21.4 24.1 25.6',
  '1280,4,128': '2.4 2.11 3.3 3.6 3.11 3.14',
};

export function readConfig(folder: string): WhisperConfig {
  const model = readJsonIfPresent(join(folder, 'config.json'), modelSchema);
  if (!model) throw new UserError(`${folder} is not a Whisper checkpoint: it has no config.json.`);
  const generation = readJsonIfPresent(join(folder, 'generation_config.json'), generationSchema);
  const stack = (side: 'encoder' | 'decoder'): Stack => ({
    layers: model[`${side}_layers`],
    heads: model[`${side}_attention_heads`],
    hiddenWidth: model[`${side}_ffn_dim`],
  });
  const decoder = stack('decoder');
  const multilingual = generation?.is_multilingual ?? model.vocab_size !== ENGLISH_ONLY_VOCABULARY;
  const stock = multilingual
    ? STOCK_HEADS[[model.d_model, decoder.layers, model.num_mel_bins].join()]
    : undefined;
  const known = [generation?.alignment_heads, stock?.split(' ').map((pair) => pair.split('.').map(Number))]
    .map((pairs) => (pairs ?? []).map(([layer, head]) => ({ layer, head })))
    // A distilled model may have inherited a list that names layers it does not have.
    .find((heads) => heads.length > 0 && heads.every((head) => exists(head, decoder)));
  return {
    width: model.d_model,
    melBands: model.num_mel_bins,
    vocabularySize: model.vocab_size,
    textPositions: model.max_target_positions,
    encoder: stack('encoder'),
    decoder,
    multilingual,
    alignmentHeads: known?.toSorted((a, b) => a.layer - b.layer) ?? candidateHeads(decoder),
    headsAreGuessed: !known,
    forcedTokens: (model.forced_decoder_ids ?? []).flatMap(([, token]) => token ?? []),
  };
}

function exists({ layer, head }: Head, decoder: Stack): boolean {
  return layer >= 0 && layer < decoder.layers && head >= 0 && head < decoder.heads;
}

/** Every head of up to four layers about two thirds of the way up, where the stock models keep theirs. */
function candidateHeads({ layers, heads }: Stack): Head[] {
  const first = Math.max(Math.floor(layers / 2), Math.round((2 * layers) / 3) - 2);
  return range(Math.min(4, layers - first)).flatMap((step) =>
    range(heads).map((head) => ({ layer: first + step, head })),
  );
}
