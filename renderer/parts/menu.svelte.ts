export interface MenuItem {
  readonly label: string;
  readonly colour?: number;
  readonly key?: string;
  readonly isChosen?: boolean;
  readonly isDangerous?: boolean;
  readonly run: () => unknown;
}

export type Anchor = Pick<DOMRect, 'left' | 'top' | 'bottom'>;

interface OpenMenu {
  readonly title: string;
  readonly beside: Anchor;
  readonly items: readonly MenuItem[];
}

/** The window has one menu, so that a list of two thousand rows does not hold two thousand. */
class Menu {
  open = $state.raw<OpenMenu>();

  /** Opens under the button that was pressed.  */
  show(from: Event | Anchor, title: string, items: readonly MenuItem[]): void {
    const beside = from instanceof Event ? (from.currentTarget as Element).getBoundingClientRect() : from;
    this.open = { title, beside, items };
  }
}

export const menu = new Menu();

export const speakerColour = (colour: number | undefined): string =>
  colour === undefined ? 'var(--soft)' : `var(--speaker-${colour})`;
