import { OWN_CLIPBOARD } from "../rigs/phone/session.js";

export const FIELD = "Write something";
export const PLAIN = "public.utf8-plain-text";

/** An empty field with the focus, and the person's own text on the clipboard unless `item` is null. */
export async function ready({ phone, scene, ok }, item = { [PLAIN]: OWN_CLIPBOARD }) {
  await phone.do("set", { stack: ["Notes"], focus: FIELD, fields: {} });
  if (item) scene.copy(item);
  await ok("phone_launch");
}

export const typed = async (phone) => (await phone.do("state")).fields[FIELD];
