// The apps from conda-forge, each with fresh data and with its update checks off.
import { chownSync, copyFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { ROOT } from "../../support/client.js";
import { freePort, PASSWORD, USER } from "./host.js";

const NOBODY = 65534;
const binOf = (name) => `${ROOT}.tools/apps/${name}/bin`;
const pathWith = (name) => `${binOf(name)}:${Deno.env.get("PATH")}`;

export async function startGitea(host) {
  const port = freePort();
  // Gitea refuses to run as root, and another user may be unable to reach the checkout.
  const isRoot = Deno.uid() === 0;
  const program = host.path("gitea");
  copyFileSync(`${binOf("gitea")}/gitea`, program);
  host.write(
    "app.ini",
    `[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = ${port}\nROOT_URL = http://127.0.0.1:${port}/\n` +
      `OFFLINE_MODE = true\nDISABLE_SSH = true\n[database]\nDB_TYPE = sqlite3\nPATH = ${
        host.path("gitea.db")
      }\n` +
      `SQLITE_JOURNAL_MODE = WAL\n[security]\nINSTALL_LOCK = true\n[cron.update_checker]\nENABLED = false\n`,
  );
  if (isRoot) {
    for (const name of ["", "app.ini"]) {
      chownSync(host.path(name), NOBODY, NOBODY);
    }
  }
  const options = isRoot
    ? { uid: NOBODY, gid: NOBODY, env: { USER: "nobody" } }
    : { env: { USER: Deno.env.get("USER") } };
  const gitea = [program, "--work-path", host.folder, "--config", host.path("app.ini")];
  await host.run([...gitea, "migrate"], options);
  const account = [`--username=${USER}`, `--password=${PASSWORD}`, `--email=${USER}@example.test`];
  await host.run([...gitea, "admin", "user", "create", ...account, "--must-change-password=false"], options);
  return {
    url: await host.serve(port, [...gitea, "web"], options),
    sql(query) {
      using database = new DatabaseSync(host.path("gitea.db"), { readOnly: true });
      return database.prepare(query).all().map((row) => Object.values(row).join("|")).join("\n");
    },
  };
}

export async function startJupyter(host) {
  const port = freePort();
  host.write("notes/todo.txt", "water the seedlings\n");
  const settings = {
    "ServerApp.ip": "127.0.0.1",
    "ServerApp.port": port,
    "ServerApp.root_dir": host.path("notes"),
    "ServerApp.allow_root": true,
    "ServerApp.open_browser": false,
    "IdentityProvider.token": PASSWORD,
    "LabApp.news_url": "None",
    "LabApp.extension_manager": "readonly",
    "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
  };
  const flags = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
  const env = { PATH: pathWith("jupyterlab") };
  return {
    url: await host.serve(port, [
      `${binOf("jupyterlab")}/jupyter-lab`,
      ...flags,
    ], { env }),
  };
}

export async function startCode(host) {
  const port = freePort();
  host.write("project/prices.txt", "ash 12\nbirch 9\n");
  host.write(
    "data/User/settings.json",
    JSON.stringify({
      "chat.disableAIFeatures": true,
      "extensions.autoCheckUpdates": false,
      "files.autoSave": "off",
      "json.schemaDownload.enable": false,
      "remote.autoForwardPorts": false,
      "security.workspace.trust.enabled": false,
      "workbench.enableExperiments": false,
      "workbench.startupEditor": "none",
    }),
  );
  const command = [
    `${binOf("code-server")}/code-server`,
    `--bind-addr=127.0.0.1:${port}`,
    `--user-data-dir=${host.path("data")}`,
    ...["telemetry", "update-check", "proxy"].map((feature) => `--disable-${feature}`),
    host.path("project"),
  ];
  const env = { PATH: pathWith("code-server"), PASSWORD, EXTENSIONS_GALLERY: "{}" };
  return { url: await host.serve(port, command, { env }) };
}
