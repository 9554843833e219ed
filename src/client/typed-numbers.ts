// Numbers as people type them into a flag, a form or a file.

/** `Number` reads 10.000 as ten. A fraction can always be written without its last zero. */
export const looksLikeThousands = (text: string): boolean =>
  /^\+?[1-9]\d{0,2}(?:\.\d\d0|,\d{3}|(?:[.,]\d{3}){2,})$/.test(text.trim());

export const AMBIGUOUS_NUMBER =
  'A number such as 1.000 or 1,000 may mean 1 or 1000. Write it with no thousands separator, or a fraction with a dot and no last zero.';
