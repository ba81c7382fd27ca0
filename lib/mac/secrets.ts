// Entering a named secret in a Mac app.
import { ToolError } from "../core/errors.ts";
import type { Call } from "../core/tool.ts";
import { namesSecret } from "../policy/secret-words.ts";
import type { TextEntry } from "./fields.ts";
import type { Mac } from "./mac.ts";
import type { Node } from "./view/nodes.ts";
import type { Snapshot } from "./view/snapshot.ts";

type Target = { snapshot: Snapshot; node?: Node };

/** The field is found twice, since the password manager may take long and may move the focus. */
export async function secretEntry<Found extends Target>(
  mac: Mac,
  call: Call,
  name: string,
  find: () => Promise<Found>,
): Promise<{ target: Found; entry: Pick<TextEntry, "text" | "requireFit"> }> {
  const permitFor = ({ snapshot, node }: Target) => {
    const permit = mac.services.namedSecrets.permit(name, { app: snapshot.app.bundleId ?? "" });
    if (!node?.takesText) {
      throw new ToolError("not_actionable", "a secret needs a text field. Name one, or click into it.");
    }
    permit.requireField(node.isSecure || (node.ax.role === "AXTextField" && namesSecret(node.name)));
    return permit;
  };
  const text = await permitFor(await find()).value(call.signal);
  const target = await find();
  permitFor(target);
  return {
    target,
    entry: { text, requireFit: (snapshot) => void permitFor({ snapshot, node: snapshot.focus }) },
  };
}
