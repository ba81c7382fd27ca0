await import("./mac/counts.ts");
await import("./mac/times.js");
