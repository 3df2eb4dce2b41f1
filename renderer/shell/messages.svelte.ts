import type { Words } from '../strings/index.ts';

export interface Toast {
  readonly text: string;
  readonly details: readonly string[];
  readonly isError: boolean;
}

/** A question in a dialog. With a field, its text goes to `answer`; if that fails, the dialog shows why and stays. */
export interface Question {
  readonly title: string;
  readonly text?: string;
  readonly field?: {
    readonly label: string;
    readonly value?: string;
    readonly isOptional?: boolean;
    readonly browses?: readonly ('files' | 'folder')[];
  };
  readonly action: Words;
  readonly isDangerous?: boolean;
  readonly answer: (text: string) => unknown;
}

/** File managers copy a path in quotes. */
export const unquoted = (path: string): string => path.trim().replace(/^(["'])(.*)\1$/, '$2');

const TOAST_MS = 5000;
const MOST_TOASTS = 3;

class Messages {
  toasts = $state.raw<readonly Toast[]>([]);
  question = $state.raw<Question>();

  say(text: string): void {
    const toast = this.show({ text, details: [], isError: false });
    setTimeout(() => this.dismiss(toast), TOAST_MS);
  }

  /** These two stay until they are closed. */
  tell(text: string, ...details: string[]): void {
    this.show({ text, details, isError: false });
  }

  warn(text: string, ...details: string[]): void {
    this.show({ text, details, isError: true });
  }

  dismiss(toast: Toast): void {
    this.toasts = this.toasts.filter((other) => other !== toast);
  }

  private show(toast: Toast): Toast {
    this.toasts = [...this.toasts.filter(({ text }) => text !== toast.text), toast].slice(-MOST_TOASTS);
    return toast;
  }
}

export const messages = new Messages();
