/** A failure that the user can act on. Its message is one line, and is shown without a stack. */
export class UserError extends Error {
  override name = 'UserError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The first line of what a library threw, for use inside one of our own messages. */
export function reasonOf(error: unknown): string {
  const root = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  return messageOf(root).trim().split('\n')[0].replace(/\.$/, '');
}
