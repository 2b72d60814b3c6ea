const LANGUAGE_TAG = /^[a-z]{2,3}(?:-[a-z\d]{1,8}){0,4}$/;

/** The first language that an attribute or a header names, in lower case. */
export function languageTag(claim: string | null | undefined): string | null {
  const tag = claim?.split(',', 1)[0]?.trim().toLowerCase().replaceAll('_', '-') ?? '';
  return LANGUAGE_TAG.test(tag) && tag !== 'und' ? tag : null;
}
