// Each end shows that it holds the token without sending it.
export interface Challenge {
  token: string;
  port: number;
  /** The extension's, then the server's. */
  nonces: [string, string];
}

/** Part of what is signed, so that one end's proof is useless as the other's. */
type Speaker = "server" | "extension";

const bytesOf = (text: string) => new TextEncoder().encode(text);

export function randomHex(): string {
  return toHex(crypto.getRandomValues(new Uint8Array(32)));
}

export async function prove(speaker: Speaker, challenge: Challenge): Promise<string> {
  const signature = await crypto.subtle.sign("HMAC", await keyOf(challenge), statement(speaker, challenge));
  return toHex(new Uint8Array(signature));
}

export async function isProof(proof: string, speaker: Speaker, challenge: Challenge): Promise<boolean> {
  const signature = Uint8Array.from(proof.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  return crypto.subtle.verify("HMAC", await keyOf(challenge), signature, statement(speaker, challenge));
}

function statement(speaker: Speaker, { port, nonces }: Challenge): Uint8Array<ArrayBuffer> {
  return bytesOf(["noracu", speaker, port, ...nonces].join(" "));
}

function keyOf({ token }: Challenge): Promise<CryptoKey> {
  return crypto.subtle.importKey("raw", bytesOf(token), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
    "verify",
  ]);
}

function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
