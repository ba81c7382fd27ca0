// Keyboard layouts, as rows of the characters on the physical keys of an ANSI keyboard.

const PLACES = [
  [50, 18, 19, 20, 21, 23, 22, 26, 28, 25, 29, 27, 24],
  [12, 13, 14, 15, 17, 16, 32, 34, 31, 35, 33, 30, 42],
  [0, 1, 2, 3, 5, 4, 38, 40, 37, 41, 39],
  [6, 7, 8, 9, 11, 45, 46, 43, 47, 44],
].flat();

const US = {
  plain: "`1234567890-=qwertyuiop[]\\asdfghjkl;'zxcvbnm,./",
  shift: '~!@#$%^&*()_+QWERTYUIOP{}|ASDFGHJKL:"ZXCVBNM<>?',
  option: { 12: "œ", 1: "ß", 8: "ç" },
};
const DVORAK = {
  plain: "`1234567890[]',.pyfgcrl/=\\aoeuidhtns-;qjkxbmwvz",
  shift: '~!@#$%^&*(){}"<>PYFGCRL?+|AOEUIDHTNS_:QJKXBMWVZ',
};
/** A space stands for a dead key. */
const LAYOUTS = {
  us: US,
  azerty: {
    plain: "<&é\"'(§è!çà)-azertyuiop $ qsdfghjklmùwxcvbn,;:=",
    shift: ">1234567890°_AZERTYUIOP *£QSDFGHJKLM%WXCVBN?./+",
  },
  dvorak: DVORAK,
  "dvorak-qwerty": { ...DVORAK, command: US.plain },
  russian: {
    plain: "]1234567890-=йцукенгшщзхъёфывапролджэячсмитьбю/",
    shift: '[!"№%:,.;()_+ЙЦУКЕНГШЩЗХЪЁФЫВАПРОЛДЖЭЯЧСМИТЬБЮ?',
    command: US.plain,
  },
};
export const LAYOUT_NAMES = Object.keys(LAYOUTS);

/** Keys that type the same on every layout. The keypad repeats characters of the main block. */
const FIXED = { 36: "\r", 48: "\t", 49: " ", 51: "\b", 53: "\x1b", 67: "*", 82: "0", 83: "1" };

/** What the helper's `layout` operation lists. */
export function keysOf(name) {
  const { plain, shift, option = {}, command = plain } = LAYOUTS[name];
  return Array.from({ length: 128 }, (_, code) => {
    const on = (row) => FIXED[code] ?? row[PLACES.indexOf(code)]?.trim() ?? "";
    return {
      code,
      plain: on(plain),
      shift: on(shift),
      option: option[code] ?? "",
      shiftOption: "",
      command: on(command),
    };
  });
}
