import type { Chord, Modifier } from "../core/keys.ts";

export type Danger =
  | "quit the app"
  | "log out"
  | "lock the screen"
  | "force-quit"
  | "delete files at once"
  | "empty the Trash"
  | "open the Apple menu";

/** What a chord may do that needs `force`. Extra modifiers never make one safe. */
export function dangerOf({ modifiers, key }: Chord): Danger | undefined {
  const has = (modifier: Modifier) => modifiers.includes(modifier);
  if (key === "F2" && has("Control")) return "open the Apple menu";
  if (!has("Meta")) return undefined;
  if (key.toLowerCase() === "q") {
    return has("Control") ? "lock the screen" : has("Shift") ? "log out" : "quit the app";
  }
  if (key === "Escape" && has("Alt")) return "force-quit";
  // A Mac keyboard calls Backspace "delete", so either name may mean it.
  if (key === "Backspace" || key === "Delete") {
    return has("Shift") ? "empty the Trash" : has("Alt") ? "delete files at once" : undefined;
  }
}
