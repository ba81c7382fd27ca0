import assert from "node:assert/strict";
import { isAlive } from "../../lib/core/processes.ts";
import { poll } from "../../lib/core/deadline.ts";
import { NamedSecrets } from "../../lib/policy/named-secrets.ts";
import { Secrets } from "../../lib/policy/secrets.ts";
import { NORACU, serverEnv } from "../support/client.js";
import { readSecretsFile } from "../../lib/policy/secrets-file.ts";
import { homeWithSecrets } from "../support/secrets.js";

const SITE = 'sites = ["https://a.test"]';

Deno.test("a bad secrets file is refused with the line at fault, and is never quoted", async () => {
  for (
    const [line, cause, text] of [
      [3, /TOML/, `[a]\n${SITE}\nvalue = canary`],
      [3, /straight quotes/, `[a]\n${SITE}\nvalue = “canary”`],
      [6, /unknown key/, `[a]\n${SITE}\nvalue = "x"\n[b]\n${SITE}\ncanary = "x"`],
      [2, /origins/, `[a]\nsites = ["https://a.test/canary"]\nvalue = "x"`],
      [2, /origins/, `[a]\nsites = ["*.a.test"]\nvalue = "x"`],
      [2, /needs sites/, `# mine\n[a]\nvalue = "canary"`],
      [4, /exactly one/, `[a]\n${SITE}\nenv = "A"\nvalue = "canary"`],
      [3, /No shell/, `[a]\n${SITE}\ncommand = "op read canary"`],
      [3, /quoted text/, `[a]\n${SITE}\nvalue = 123456`],
      [4, /"any"/, `[a]\n${SITE}\nvalue = "canary"\nfields = "all"`],
      [1, /table/, `bank = "canary"`],
      [1, /Quote a name/, `[bank.example]\n${SITE}\nvalue = "canary"`],
    ]
  ) {
    using home = homeWithSecrets(text);
    const { message } = await readSecretsFile(home.file).then(() => assert.fail(text), (error) => error);
    assert.match(message, new RegExp(`secrets.toml, line ${line}: `), text);
    assert.match(message, cause);
    assert.doesNotMatch(message, /canary|123456/);
  }
});

Deno.test("a secrets file is read as people save it", async () => {
  using home = homeWithSecrets(
    '\uFEFF[a]\r\nsites = ["A.test", "https://b.test:443/"]\r\napps = "com.Apple.mail"\r\nenv = "A"\r\n',
  );
  const [{ sites, apps }] = await readSecretsFile(home.file);
  assert.deepEqual([sites, apps], [["https://a.test", "https://b.test"], ["com.apple.mail"]]);
});

Deno.test("a file that others can read stops start-up, and doctor checks one without running its commands", async () => {
  using home = homeWithSecrets((folder) =>
    `[a]\n${SITE}\ncommand = ["touch", "${folder}/ran"]\n[b]\n${SITE}\ncommand = ["no such program"]`
  );
  const run = async (...args) => {
    const env = serverEnv(home.path, { NORACU_LAYERS: "browser", NORACU_CHROMIUM: "/bin/false" });
    const { code, stdout, stderr } = await new Deno.Command(NORACU, { args, env, clearEnv: true }).output();
    return { code, text: new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr) };
  };
  assert.match((await run("doctor")).text, /ok +secrets .* names a, b\nproblem +secret b /);
  assert.throws(() => Deno.statSync(`${home.path}/ran`));
  Deno.chmodSync(home.file, 0o640);
  const { code, text } = await run();
  assert.deepEqual([code, /open to other users. Run chmod 600/.test(text)], [2, true]);
});

Deno.test("a command is run without a shell, and its failure is told without its output", async () => {
  const valueOf = (command, timeoutMs) => {
    const named = new NamedSecrets(new Secrets(), timeoutMs);
    named.define([{ name: "a", sites: [], apps: [], phone: true, source: { command } }]);
    return named.permit("a", "phone").value(new AbortController().signal);
  };
  assert.equal(await valueOf(["echo", "$HOME; `id` "]), "$HOME; `id` ");
  const failing = (why) => ({ code: "secret_unavailable", message: new RegExp(`^(?!.*canary).*${why}`) });
  await assert.rejects(
    valueOf(["sh", "-c", "echo canary; echo canary >&2; exit 3"]),
    failing("exited with code 3"),
  );
  await assert.rejects(valueOf(["true"]), failing("printed nothing"));
  await assert.rejects(valueOf(["/canary/none"]), failing("could not be run"));
  await assert.rejects(valueOf(["yes", "canary"]), failing("too much"));

  using home = homeWithSecrets("");
  await assert.rejects(
    valueOf(["sh", "-c", `echo $$ > ${home.file}; echo canary; exec sleep 60`], 400),
    failing("did not finish"),
  );
  const pid = Number(Deno.readTextFileSync(home.file));
  assert(!pid || await poll(() => !isAlive(pid) || undefined, { timeoutMs: 5_000, everyMs: 20 }));
});
