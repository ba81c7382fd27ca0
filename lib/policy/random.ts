export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Whether it reads as generated: digits, capitals and small letters alternate as in no name or word. */
export function isRandom(value: string): boolean {
  if (UUID.test(value)) return true;
  if (value.includes(" ")) {
    const groups = value.split(" ");
    return groups.filter((group) => /\d\D|\D\d|[a-z][A-Z]/.test(group)).length > 0 && /[a-z]/i.test(value);
  }
  const isGrouped = /^[a-z\d]{4,6}(?:-[a-z\d]{4,6}){2,}$/i.test(value) &&
    new Set(value.split("-").map((group) => group.length)).size === 1;
  return (isGrouped ? [value.replaceAll("-", "")] : value.split(/[_.:|-]/)).some((chunk) => {
    if (chunk.length < 8) return false;
    if (/^(?:[\da-f]{16,}|[A-Z2-7]{16,}=*)$/.test(chunk) && /\d/.test(chunk) && /\D/.test(chunk)) return true;
    const words = chunk.match(/[A-Z]?[a-z]{3,}/g)?.filter((word) =>
      /[aeiouy]/i.test(word) && !/[^aeiouy]{4}/i.test(word)
    );
    const changes = chunk.match(/\d(?=[a-zA-Z])|[a-zA-Z](?=\d)|[a-z](?=[A-Z])/g)?.length ?? 0;
    const inWords = (words?.join("").length ?? 0) / chunk.length;
    // Names change sort once a word, and end in their number.
    return changes >= 2 && (inWords < 0.65 || (changes >= 6 && /\d[a-zA-Z].*\d[a-zA-Z]/.test(chunk)));
  });
}
