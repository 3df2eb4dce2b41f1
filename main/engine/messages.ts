import type { Operations } from './operations.ts';

export type OperationName = keyof Operations;
export type RequestOf<Name extends OperationName> = Parameters<Operations[Name]>[0];
export type ResultOf<Name extends OperationName> = Awaited<ReturnType<Operations[Name]>>;

/** What an operation hands over while it runs. */
export type PartOf<Name extends OperationName> =
  Parameters<Operations[Name]> extends [unknown, unknown, (part: infer Part) => void] ? Part : never;

export interface EngineSettings {
  readonly threads: number;
  /** The parent's scratch folder, where graphs are built. */
  readonly scratch: string;
}

export interface Call {
  readonly name: OperationName;
  readonly request: unknown;
}

export type Reply =
  | { readonly kind: 'progress'; readonly fraction: number }
  | { readonly kind: 'part'; readonly part: unknown }
  | { readonly kind: 'result'; readonly result: unknown }
  | { readonly kind: 'failure'; readonly message: string; readonly isForUser: boolean };
