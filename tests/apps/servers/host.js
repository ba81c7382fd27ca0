// A scratch folder and the server processes that work in it, all gone when the test ends.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { poll } from "../../../lib/core/deadline.ts";

export const USER = "robin";
export const PASSWORD = "Larch-and-rowan-58";

export class Host {
  folder = mkdtempSync(join(tmpdir(), "noracu-app-"));
  #servers = [];

  path(name) {
    return join(this.folder, name);
  }

  write(name, text) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
  }

  read(name) {
    return readFileSync(this.path(name), "utf8");
  }

  /** Runs a program to its end, and returns what it printed. */
  async run([program, ...args], options = {}) {
    const { success, stdout, stderr } = await new Deno.Command(program, { args, ...this.#options(options) })
      .output();
    const [out, errors] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
    if (!success) throw new Error(`${program} failed:\n${out}${errors}`);
    return out;
  }

  /** Starts a server in a process group of its own, and waits until its port takes connections. */
  async serve(port, [program, ...args], options = {}) {
    const log = openSync(this.path(`${port}.log`), "a");
    const server = spawn(program, args, {
      ...this.#options(options),
      detached: true,
      stdio: ["ignore", log, log],
    });
    this.#servers.push({ pid: server.pid, exited: once(server, "exit") });
    const connect = () =>
      Deno.connect({ hostname: "127.0.0.1", port }).then(
        (socket) => (socket.close(), true),
        () => server.exitCode === null ? undefined : false,
      );
    if (!await poll(connect, { timeoutMs: 180_000, everyMs: 200 })) {
      throw new Error(`${program} did not start:\n${this.read(`${port}.log`)}`);
    }
    return `http://127.0.0.1:${port}`;
  }

  #options({ env, ...others }) {
    return { cwd: this.folder, ...others, env: { PATH: Deno.env.get("PATH"), HOME: this.folder, ...env } };
  }

  async [Symbol.asyncDispose]() {
    for (const { pid, exited } of this.#servers.reverse()) {
      try {
        Deno.kill(-pid, "SIGTERM");
      } catch (error) {
        if (!(error instanceof Deno.errors.NotFound)) throw error;
      }
      await exited;
    }
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}
