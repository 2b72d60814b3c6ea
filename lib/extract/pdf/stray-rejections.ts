/**
 * PDF.js fetches pages ahead and never awaits some of them, so a damaged file leaves rejected promises behind, which
 * would end the thread. Those are dropped. Any other still ends it.
 */
export function ignoreStrayRejections(): void {
  if (!process.listeners('unhandledRejection').includes(onRejection)) process.on('unhandledRejection', onRejection);
}

const PDFJS_ERROR = /^(?:FormatError|(?:ParserEOF|XRefEntry|XRefParse|MissingData|Abort)Exception)$/;

function onRejection(reason: unknown): void {
  if (!(reason instanceof Error && PDFJS_ERROR.test(reason.name))) throw reason;
}
