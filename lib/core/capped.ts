export const LONGEST_ENTRY = 4_096;

/** The cut drops the last word whole, since half a secret would no longer be recognized. */
export function capped(text: string, longest = LONGEST_ENTRY): string {
  if (text.length <= longest) return text;
  const space = text.lastIndexOf(" ", longest);
  const kept = text.slice(0, space > longest - 200 ? space : longest);
  return `${kept} … (${text.length - kept.length} more characters cut)`;
}
