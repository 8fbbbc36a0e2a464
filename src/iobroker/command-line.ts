export interface CommandResult {
  /** Null where a signal ended it. Several commands end with 0 although they did nothing. */
  exitCode: number | null;
  /** The end of both streams. */
  output: string;
}

/** A host splits a command at spaces and takes any flag, so a word is never more than a name, a version or a file. */
export function isCommandWord(word: string): boolean {
  return /^[\p{L}\p{N}][\p{L}\p{N}_.@+-]*$/u.test(word);
}
