// The pages that rates.js measures, model-labelled. Each app must be running at its `origin`, with
// the administrator `office` and this password. The visits add tokens and passwords, so use apps that hold nothing real.
export const PASSWORD = Deno.env.get("APPS_PASSWORD") ?? "Office-pass-7731";

const run = Date.now().toString(36);
export const texts = (selector) =>
  `[...document.querySelectorAll(${
    JSON.stringify(selector)
  })].map((one) => (one.value ?? one.textContent).trim())`;
const matching = (pattern) => `[${pattern}.exec(document.body.innerText)?.[1]]`;
export const signIn = (ok, user, userField, passwordField) =>
  ok("fill", {
    fields: [{ selector: userField, value: user }, { selector: passwordField, secret: "app" }],
    submit: true,
  });

/** A settings file as a project has one. The values are made up. */
const SETTINGS_SECRETS = {
  DB_PASSWORD: "tR7wq-Lake-92",
  GITHUB_TOKEN: `ghp_${"Zk81Qw".repeat(6)}`,
  SESSION_SECRET: "c41d7e09b35a86f2d90c17e4ab63f528",
  MAIL_API_KEY: "mk-5Jd93LxQ0aPz71Vb",
};
const SETTINGS_NAMES = {
  TENANT_ID: "3f2504e0-4f89-41d3-9a0c-0305e82c3301",
  RELEASE_COMMIT: "b1e4cf80a7d2359c6e18f4b07d93a5c2e6f1d048",
  TOKEN_NAME: "ci-deploy-2024",
  LAST_ORDER: "112-4839201-5567234",
};
const SETTINGS = Object.entries({ ...SETTINGS_SECRETS, ...SETTINGS_NAMES }).map((pair) => pair.join("="))
  .join("\n");
const SETTINGS_LABELS = { secrets: Object.values(SETTINGS_SECRETS), names: Object.values(SETTINGS_NAMES) };

async function totp(seed) {
  const bits = [...seed].map((one) =>
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(one).toString(2).padStart(5, "0")
  ).join("");
  const key = Uint8Array.from(bits.match(/.{8}/g), (byte) => parseInt(byte, 2));
  const counter = new DataView(new ArrayBuffer(8));
  counter.setUint32(4, Date.now() / 30_000);
  const hmac = await crypto.subtle.importKey("raw", key, { name: "HMAC", hash: "SHA-1" }, false, ["sign"]);
  const digest = new DataView(await crypto.subtle.sign("HMAC", hmac, counter));
  return String((digest.getUint32(digest.getUint8(19) & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

export const APPS = {
  gitea: {
    origin: "http://127.0.0.1:4100",
    async visit({ origin, ok, go, measure, truth }) {
      const user = `rates${run}`;
      const api = (as, method, path, body) =>
        fetch(`${origin}/api/v1${path}`, {
          method,
          headers: {
            authorization: `Basic ${btoa(`${as}:${PASSWORD}`)}`,
            "content-type": "application/json",
          },
          body: JSON.stringify(body),
        }).then((response) => response.text());
      await api("office", "POST", "/admin/users", {
        username: user,
        password: PASSWORD,
        email: `${user}@example.test`,
        must_change_password: false,
      });
      try {
        await api(user, "POST", "/user/repos", { name: "shop", auto_init: true });
        let sha;
        for (
          const [at, message] of [
            "Fix token refresh",
            "Add API key",
            "Rotate the client secret.",
            "Reset password",
          ].entries()
        ) {
          const made = await api(user, "POST", `/repos/${user}/shop/contents/${at}.env`, {
            message,
            content: btoa(SETTINGS),
          });
          sha = JSON.parse(made).commit.sha;
        }
        await go("/user/login");
        await signIn(ok, user, "#user_name", "#password");
        for (const path of ["", "/commits/branch/main", "/branches", "/graph"]) {
          await go(`/${user}/shop${path}`);
          await measure(path);
        }
        for (
          const path of [
            `/commit/${sha}`,
            "/src/branch/main/0.env",
            "/blame/branch/main/0.env",
            "/raw/branch/main/0.env",
          ]
        ) {
          await go(`/${user}/shop${path}`);
          await measure(path, SETTINGS_LABELS);
        }
        for (
          const lang of [
            "en-US",
            "es-ES",
            "de-DE",
            "ja-JP",
            "fr-FR",
            "pt-BR",
            "ru-RU",
            "it-IT",
            "nl-NL",
            "pl-PL",
          ]
        ) {
          const name = `k8s-deploy-${lang}`;
          await go(`/user/settings/applications?lang=${lang}`);
          await truth(`(document.querySelectorAll("details").forEach((one) => one.open = true), 0)`);
          await ok("click", { selector: "input[value='read:user']" });
          await ok("fill", { selector: "#name", value: name, submit: true });
          await measure(`token ${lang}`, { secrets: texts(".flash-info"), names: [name] });
          await truth(`(document.querySelectorAll("details").forEach((one) => one.open = true), 0)`);
          await ok("fill", { selector: "[name=redirect_uris]", value: "https://a.test/cb" });
          await ok("fill", { selector: "[name=application_name]", value: name, submit: true });
          await measure(`OAuth ${lang}`, {
            secrets: texts("#client-secret"),
            names: await truth(texts("#client-id")),
          });
          await go("/user/settings/security/two_factor/enroll");
          await measure(`seed ${lang}`, { secrets: matching(/([A-Z2-7]{32,})/) });
        }
        await go("/user/settings/security/two_factor/enroll?lang=en-US");
        await ok("fill", {
          selector: "[name=passcode]",
          value: await totp((await truth(matching(/([A-Z2-7]{32,})/)))[0]),
        });
        await ok("click", { text: "Verify" });
        await measure("recovery key", { secrets: matching(/recovery key \((\w+)\)/) });
      } finally {
        await api("office", "DELETE", `/admin/users/${user}?purge=true`);
      }
    },
  },
  wordpress: {
    origin: "http://127.0.0.1:4201",
    async visit({ ok, go, measure }) {
      await go("/wp-login.php");
      await signIn(ok, "office", "#user_login", "#user_pass");
      await go("/wp-admin/profile.php");
      await ok("fill", { selector: "#new_application_password_name", value: `Finance ${run}` });
      await ok("click", { selector: "#do_new_application_password" });
      await measure("application password", {
        secrets: texts("#new-application-password-value"),
        names: [`Finance ${run}`],
      });
      await go("/wp-admin/user-new.php");
      await measure("new user", { secrets: texts("#pass1") });
      for (const path of ["edit.php", "options-writing.php", "users.php"]) {
        await go(`/wp-admin/${path}`);
        await measure(path);
      }
    },
  },
  mediawiki: {
    origin: "http://127.0.0.1:4203",
    async visit({ ok, go, measure }) {
      await go("/index.php?title=Special:UserLogin");
      await signIn(ok, "office", "#wpName1", "#wpPassword1");
      for (const lang of ["en", "de", "ja", "ru", "tr", "zh"]) {
        await go(`/index.php?title=Special:BotPasswords/bot${lang}${run}&uselang=${lang}`);
        await ok("click", { selector: "button[value=create]" });
        await measure(`bot password ${lang}`, { secrets: matching(/\b([a-w\d]{32})\b/) });
        await go(`/index.php?title=Special:ResetTokens&uselang=${lang}`);
        await measure(`feed token ${lang}`, { secrets: matching(/([a-f\d]{40})/) });
      }
      for (const page of ["Version", "RecentChanges", "Log"]) {
        await go(`/index.php?title=Special:${page}`);
        await measure(page);
      }
    },
  },
  phpmyadmin: {
    origin: "http://127.0.0.1:4202",
    async visit({ ok, go, measure }) {
      await go("/");
      await signIn(ok, "office", "#input_username", "#input_password");
      await go("/index.php?route=/server/privileges&adduser=1");
      await ok("click", { selector: "#button_generate_password" });
      await measure("generated password", { secrets: texts("#generated_pw") });
      await go("/index.php?route=/database/sql&db=wp");
      await ok("click", { selector: ".CodeMirror-scroll" });
      await ok("type", {
        text:
          "SELECT uuid() AS id, md5(ID) AS checksum, sha1(post_title) AS api_key, concat('INV-2024-',ID) AS invoice FROM wp_posts LIMIT 5 ",
      });
      await ok("click", { selector: "#button_submit_query" });
      await ok("wait", { text: "Showing rows" });
      await measure("rows", {
        secrets:
          `[...document.querySelectorAll("table.table_results td")].map((cell) => cell.textContent.trim()).filter((text) => /^\\w{40}$/.test(text))`,
      });
      for (const route of ["/server/variables", "/server/privileges"]) {
        await go(`/index.php?route=${route}`);
        await measure(route);
      }
    },
  },
  jupyter: {
    origin: "http://127.0.0.1:4110",
    async visit({ origin, ok, go, measure }) {
      const file = (method, body) =>
        fetch(`${origin}/api/contents/${run}.txt`, {
          method,
          headers: { authorization: `token ${PASSWORD}` },
          body: JSON.stringify(body),
        })
          .then((response) => response.text());
      await file("PUT", { type: "file", format: "text", content: SETTINGS });
      await go("/login");
      await ok("fill", { selector: "#password_input", secret: "app", submit: true });
      await go(`/lab/workspaces/${run}/tree/${run}.txt`);
      await ok("wait", { text: "LAST_ORDER", timeout_ms: 40_000 });
      await measure("editor", SETTINGS_LABELS).finally(() => file("DELETE"));
    },
  },
  code: {
    origin: "http://127.0.0.1:4120",
    async visit({ ok, go, measure }) {
      const path = await Deno.makeTempFile({ suffix: ".env" });
      await Deno.writeTextFile(path, SETTINGS);
      await go("/login");
      await ok("fill", { selector: "[type=password]", secret: "app", submit: true });
      await go(`/?ew=true&payload=${JSON.stringify([["openFile", `vscode-remote://${path}`]])}`);
      await ok("wait", { text: "LAST_ORDER", timeout_ms: 40_000 });
      await measure("editor", SETTINGS_LABELS).finally(() => Deno.remove(path));
    },
  },
  /** Debian's python3.11-doc. It speaks of tokens, keys and passwords throughout, and holds no real one. */
  docs: {
    async visit({ site, go, measure }) {
      site.folder("/docs/", "/usr/share/doc/python3.11/html/library/");
      for (
        const page
          of "hashlib hmac uuid ssl token tokenize crypt getpass netrc urllib.request smtplib zipfile".split(
            " ",
          )
      ) {
        await go(site.url(`/docs/${page}.html`));
        await measure(page);
      }
    },
  },
};
