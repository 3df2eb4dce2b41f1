import { parseXml, XmlElement, XmlError } from '@rgrove/parse-xml';
import { UserError } from '../errors.ts';
import { LATEST_MS } from '../formats/clock.ts';
import { groupBy } from '../lists.ts';
import { byStart, type Span } from '../spans.ts';
import type { Complain, Contents } from './passages.ts';
import { passagesOfTiers, type Tier } from './tiers.ts';

const childrenOf = (parent: XmlElement | undefined, name?: string): XmlElement[] =>
  (parent?.children ?? []).filter(
    (child): child is XmlElement => child instanceof XmlElement && child.name === (name ?? child.name),
  );

const attribute = (element: XmlElement | undefined, name: string): string | undefined =>
  (element?.attributes as Partial<Record<string, string>> | undefined)?.[name] || undefined;

function rootOf(text: string): XmlElement {
  try {
    const { root } = parseXml(text.trimStart(), { includeOffsets: true });
    if (root?.name === 'ANNOTATION_DOCUMENT') return root;
  } catch (error) {
    if (error instanceof RangeError) throw new UserError('its elements are nested too deeply');
    if (error instanceof XmlError)
      throw new UserError(`line ${error.line}: this is not XML (${error.message.replace(/ \(line.*/s, '')})`);
    throw error;
  }
  throw new UserError('line 1: it is not an ELAN document');
}

/** Slots without a time are spread evenly between those that have one, in the order in which a tier uses them. */
function fillSlots(ids: readonly string[], times: Map<string, number | undefined>): void {
  let known = -1;
  ids.forEach((id, index) => {
    const [timeMs, fromMs] = [times.get(id), times.get(ids[known])];
    if (timeMs === undefined) return;
    for (let between = known + 1; fromMs !== undefined && between < index; between++)
      times.set(ids[between], Math.round(fromMs + ((timeMs - fromMs) * (between - known)) / (index - known)));
    known = index;
  });
}

export function readEaf(text: string, complain: Complain, wanted: readonly string[]): Contents {
  const root = rootOf(text);
  const [header] = childrenOf(root, 'HEADER');
  if ((attribute(header, 'TIME_UNITS') ?? 'milliseconds') !== 'milliseconds')
    throw new UserError('its times are in frames, and not in milliseconds');
  // Annotations count from this point of the recording.
  const originMs = Number(attribute(childrenOf(header, 'MEDIA_DESCRIPTOR').at(0), 'TIME_ORIGIN') ?? 0);
  const times = new Map(
    childrenOf(childrenOf(root, 'TIME_ORDER').at(0)).map((slot) => {
      const timeMs = Math.round(Number(attribute(slot, 'TIME_VALUE')) + originMs);
      return [attribute(slot, 'TIME_SLOT_ID') ?? '', timeMs >= 0 && timeMs <= LATEST_MS ? timeMs : undefined];
    }),
  );
  const coded = childrenOf(root, 'LINGUISTIC_TYPE').filter((type) =>
    attribute(type, 'CONTROLLED_VOCABULARY_REF'),
  );
  const elements = childrenOf(root, 'TIER').map((tier) => ({
    tier,
    annotations: childrenOf(tier).flatMap((wrapper) => childrenOf(wrapper)),
  }));
  const all = elements.flatMap(({ annotations }) => annotations);
  const byId = new Map(all.map((annotation) => [attribute(annotation, 'ANNOTATION_ID'), annotation]));
  const slotsOf = (annotation: XmlElement): string[] =>
    ['TIME_SLOT_REF1', 'TIME_SLOT_REF2'].flatMap((name) => attribute(annotation, name) ?? []);
  for (const { annotations } of elements) fillSlots([...new Set(annotations.flatMap(slotsOf))], times);

  /** An annotation that only refers to another has that one's time. */
  const timedBy = (annotation: XmlElement): XmlElement | undefined => {
    let found: XmlElement | undefined = annotation;
    for (let depth = 0; found?.name === 'REF_ANNOTATION' && depth < elements.length; depth++)
      found = byId.get(attribute(found, 'ANNOTATION_REF'));
    return found;
  };
  const spanOf = (annotation: XmlElement | undefined): Span | undefined => {
    const [startMs, endMs] = (annotation ? slotsOf(annotation) : []).map((id) => times.get(id));
    return startMs === undefined || endMs === undefined || endMs < startMs
      ? undefined
      : { startMs, endMs: Math.max(endMs, startMs + 1) };
  };
  let [counted, line] = [0, 1];
  const lineOf = ({ start }: XmlElement): number => {
    line += text.slice(counted, start).split('\n').length - 1;
    counted = start;
    return line;
  };
  const tiers = elements.map(({ tier, annotations }): Tier => ({
    name: attribute(tier, 'TIER_ID') ?? '',
    participant: attribute(tier, 'PARTICIPANT'),
    parent: attribute(tier, 'PARENT_REF'),
    isCoded: coded.some(
      (type) => attribute(type, 'LINGUISTIC_TYPE_ID') === attribute(tier, 'LINGUISTIC_TYPE_REF'),
    ),
    intervals: [...groupBy(annotations, timedBy)]
      .flatMap(([timed, parts]) => {
        const span = spanOf(timed);
        if (!span && !attribute(tier, 'PARENT_REF'))
          complain(lineOf(parts[0]), 'this annotation has no times that can be used, so it is left out');
        return span ? { ...span, text: parts.map((part) => part.text.trim()).join(' ') } : [];
      })
      .sort(byStart),
  }));
  return { passages: passagesOfTiers(tiers, wanted, complain) };
}
