import { createBridge } from "./bridge.js";

/** Runs the engine's bundle on a scene. Gives a function that feeds it input and returns what it wrote. */
export function startEngine(source, scene) {
  const waiting = new Error("stdin would block");
  const chunks = [];
  let output = "";
  let skewMs = 0;
  let delayMs = 0;
  const { $, ObjC, Ref } = createBridge(scene, {
    read() {
      if (!chunks.length) throw waiting;
      return chunks.shift();
    },
    write: (text) => void (output += text),
    spend(ms, realShare) {
      if (scene.skipsPauses && realShare === 1) scene.clock.skip(ms);
      else delayMs += ms * realShare;
      skewMs += ms;
    },
  });
  // osascript has none of the globals of a browser or of Deno.
  const absent =
    "console,setTimeout,performance,TextEncoder,TextDecoder,btoa,atob,URL,Deno,process,structuredClone";
  const global = {};
  const run = new Function(
    "$,ObjC,Ref,Date,globalThis",
    absent,
    `with (globalThis) { ${source}\nreturn run; }`,
  )(
    ...[$, ObjC, Ref, { now: () => Date.now() + skewMs }, global],
  );
  return (input) => {
    // A pipe hands over at most this much at once.
    for (let start = 0; start < input.length; start += 16_384) {
      chunks.push(input.slice(start, start + 16_384));
    }
    if (!input) chunks.push("");
    [output, delayMs] = ["", 0];
    scene.layOut();
    try {
      run();
      return { output, delayMs, exited: true };
    } catch (error) {
      if (error !== waiting) throw error;
      return { output, delayMs, exited: false };
    }
  };
}
