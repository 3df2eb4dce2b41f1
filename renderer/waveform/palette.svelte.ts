import { on } from 'svelte/events';
import { COLOUR_COUNT } from '../../core/editing/draft.ts';
import { range } from '../../core/numbers.ts';

const NAMES = ['ink', 'soft', 'line', 'edge', 'sunken', 'wave', 'warning', 'good', 'danger'] as const;

type Colours = Record<(typeof NAMES)[number], string>;

export type Palette = Colours & {
  readonly speakers: readonly string[];
  readonly font: string;
};

/** A canvas knows neither variables nor themes, so an element works the colours out. */
function readPalette(): Palette {
  const probe = document.body.appendChild(document.createElement('span'));
  const colourOf = (name: string): string => {
    probe.style.color = `var(--${name})`;
    return getComputedStyle(probe).color;
  };
  const palette = {
    ...(Object.fromEntries(NAMES.map((name) => [name, colourOf(name)])) as Colours),
    speakers: range(COLOUR_COUNT).map((colour) => colourOf(`speaker-${colour}`)),
    font: getComputedStyle(probe).fontFamily,
  };
  probe.remove();
  return palette;
}

/** The palette, read again when the theme changes or a font arrives, for as long as the calling component lives. */
export function followPalette(): { readonly current: Palette } {
  let palette = $state.raw(readPalette());
  const read = () => (palette = readPalette());
  $effect(() => on(matchMedia('(prefers-color-scheme: dark)'), 'change', read));
  $effect(() => on(document.fonts, 'loadingdone', read));
  $effect(() => {
    const observer = new MutationObserver(read);
    observer.observe(document.documentElement, { attributeFilter: ['data-theme'] });
    return () => observer.disconnect();
  });
  return {
    get current() {
      return palette;
    },
  };
}
