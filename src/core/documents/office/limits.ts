/** Of the parts that are read. Pictures and other media are never unpacked. */
export const MAX_UNPACKED_BYTES = 64 * 1024 * 1024;
/** Short tags cost far more time than their bytes. */
export const MAX_XML_ELEMENTS = 4_000_000;
export const MAX_PARTS = 20_000;
export const MAX_SLIDES = 2000;
export const MAX_SHEETS = 500;
/** Paragraphs, cells, links and the like. It is under what the reader of pages takes. */
export const MAX_HTML_ELEMENTS = 95_000;
/** Of styles, lists, links or number formats. Any more are as if undefined. */
export const MAX_DEFINITIONS = 65_536;

/** Ends the reading, and keeps what has been read. Its message names the limit, and is shown to the user. */
export class LimitReached extends Error {}
