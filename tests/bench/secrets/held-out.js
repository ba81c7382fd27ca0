// Pages that the rules were not tuned on, model-labelled. Run them with `rates.js held-out [name]…`.
// The apps of pages.js run as it describes. Besides:
// - Syncthing, with its GUI on port 4130 and no password. Turn discovery, relays and reports off first.
// - JupyterHub on port 4140, with the dummy authenticator.
// - Debian's python-django-doc, git-doc, postgresql-doc-15, nodejs-doc and apache2-doc, under `DOCS` or /usr/share/doc.
import { APPS, signIn, texts } from "./pages.js";

const SALTS = "auth secure_auth logged_in nonce".split(" ").flatMap((
  name,
) => [`${name}_key`, `${name}_salt`]);
const MANUALS = {
  "python-django-doc/html": "topics/auth/passwords topics/auth/default topics/signing ref/csrf ref/databases",
  "git-doc": "git-credential gitcredentials git-config user-manual",
  "postgresql-doc-15/html": "auth-password pgcrypto libpq-connect sql-createrole datatype-uuid",
  "nodejs/api": "crypto tls url",
  "apache2-doc/manual":
    "en/misc/password_encryptions fr/howto/auth ja/howto/auth es/howto/auth tr/howto/auth",
};

export const HELD_OUT = {
  gitea: {
    origin: APPS.gitea.origin,
    async visit({ ok, go, measure }) {
      await go("/user/login");
      await signIn(ok, "office", "#user_name", "#password");
      for (const lang of ["en-US", "de-DE", "ja-JP", "zh-CN", "tr-TR"]) {
        await go(`/user/settings/actions/runners?lang=${lang}`);
        await ok("click", { selector: ".ui.top.attached.header .dropdown > button" });
        await measure(`runner token ${lang}`, { secrets: texts(".dropdown .menu input[readonly]") });
      }
      for (const path of ["config", "monitor/stats", "monitor/cron", "users", "self_check"]) {
        await go(`/-/admin/${path}?lang=en-US`);
        await measure(path);
      }
    },
  },
  wordpress: {
    origin: APPS.wordpress.origin,
    async visit({ ok, go, measure }) {
      await go("/wp-login.php");
      await signIn(ok, "office", "#user_login", "#user_pass");
      await go("/wp-admin/options.php");
      await measure("all options", { secrets: texts(SALTS.map((name) => `#${name}`).join()) });
      for (const path of ["site-health.php?tab=debug", "options-general.php", "options-permalink.php"]) {
        await go(`/wp-admin/${path}`);
        await measure(path);
      }
    },
  },
  mediawiki: {
    origin: APPS.mediawiki.origin,
    async visit({ ok, go, measure }) {
      await go("/index.php?title=Special:UserLogin");
      await signIn(ok, "office", "#wpName1", "#wpPassword1");
      for (const format of ["jsonfm", "xmlfm"]) {
        await go(`/api.php?action=query&meta=tokens&type=csrf|watch|rollback&format=${format}`);
        await measure(`API tokens ${format}`, { secrets: `document.body.innerText.match(/[a-f\\d]{40}/g)` });
      }
      await go("/api.php?action=query&prop=revisions&titles=Main_Page&rvprop=ids|sha1|timestamp");
      await measure("revisions");
      await go("/api.php?action=help&modules=login|clientlogin|query%2Btokens");
      await measure("API help");
    },
  },
  syncthing: {
    origin: "http://127.0.0.1:4130",
    async visit({ ok, go, measure, truth }) {
      const show = async (js, selector) => {
        await truth(`(angular.element(document.body).scope().$apply(${JSON.stringify(js)}), 0)`);
        await ok("wait", { selector });
      };
      for (const lang of ["en", "de", "fr", "ja", "ru"]) {
        await go(`/?lang=${lang}`);
        await ok("wait", { selector: "#device-this td" });
        await show("showSettings()", "#settings input[readonly]");
        await measure(`API key ${lang}`, { secrets: texts("#settings input[readonly]") });
      }
      await go("/?lang=en");
      await ok("wait", { selector: "#device-this td" });
      await show("showDeviceIdentification(thisDevice())", "#idqr .well");
      await measure("device ID");
    },
  },
  jupyterhub: {
    origin: "http://127.0.0.1:4140",
    async visit({ ok, go, measure }) {
      await go("/hub/login?next=/hub/token");
      await signIn(ok, "office", "#username_input", "#password_input");
      await ok("fill", { selector: "#token-note", value: "ci-runner-2024", submit: true });
      await ok("wait", { selector: "#token-result" });
      await measure("new token", { secrets: texts("#token-result") });
      await go("/hub/token");
      await measure("tokens", { names: ["ci-runner-2024"] });
    },
  },
  docs: {
    async visit({ site, go, measure }) {
      site.folder("/docs/", `${Deno.env.get("DOCS") ?? "/usr/share/doc"}/`);
      for (const [manual, pages] of Object.entries(MANUALS)) {
        for (const page of pages.split(" ")) {
          await go(site.url(`/docs/${manual}/${page}.html`));
          await measure(page);
        }
      }
    },
  },
};
