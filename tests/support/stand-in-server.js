// The server's end of the bridge, for tests that ask the extension for what the real server never would.
import { listen } from "../../lib/browser/bridge/listener.ts";
import { Profile } from "../../lib/browser/bridge/profile.ts";

/** `heard` holds every message of the extension's, as it came. */
export async function startServer({ home }, label) {
  const { promise, resolve } = Promise.withResolvers();
  const heard = [];
  const stop = await listen({ home }, "chrome", (socket, greeting) => {
    const profile = new Profile(greeting, () => {});
    socket.on("message", (data) => heard.push(String(data)));
    resolve({ profile, socket, ended: profile.connect(socket) });
  });
  const { profile, ...line } = await promise;
  await profile.call("configure", { label, rules: [] });
  return { ...line, heard, call: profile.call.bind(profile), [Symbol.dispose]: stop };
}
