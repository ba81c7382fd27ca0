import { createHash } from "node:crypto";
import { browserSuite, times } from "../support/browser.js";

/** The same at every run, and different for each `seed`, so that no case passes by hiding another's copy. */
function madeUp(seed, alphabet, length) {
  const bytes = createHash("shake256", { outputLength: length }).update(seed).digest();
  return [...bytes].map((byte) => alphabet[byte % alphabet.length]).join("");
}

const MIXED = "BCDFGHJKLMNPQRSTVWbcdfghjklmnpqrstvw0123456789";
const HEX = "0123456789abcdef";
const BASE32 = "BCDFGHJKLMNPQRSTVW234567";

const uuid = (give) => `${give(8, HEX)}-1f2e-4d3c-8b4a-${give(12, HEX)}`;
const field = (value) => `<input readonly size="80" value="${value}">`;

/** A page is made with `hidden` and `shown`, which give values and note what the view must do with them. */
const cases = (pages) =>
  Object.fromEntries(
    Object.entries(pages).map(([name, page]) => [name, async ({ open }) => {
      const values = { hidden: [], shown: [] };
      const giving = (list) => (length = 24, alphabet = MIXED) => {
        list.push(madeUp(name + (values.hidden.length + values.shown.length), alphabet, length));
        return list.at(-1);
      };
      const view = await open(page(giving(values.hidden), giving(values.shown)));
      view.has(...values.shown).lacks(...values.hidden);
      if (values.hidden.length) view.has("[redacted secret-");
    }]),
  );

browserSuite("secrets that no label names outright", {
  ...cases({
    "an authenticator's key is known by its shape and the subject": (hidden) =>
      `<h1>Pair your authenticator</h1><p>Camera broken? Type ${hidden(32, BASE32)} by hand.`,
    "the same shape stays on another subject": (_, shown) => `<p>Parcel ${shown(32, BASE32)} is on its way.`,
    "a boxed value follows the bare word for key, unless that key is public": (hidden, shown) =>
      `<p>Upload key<p><code>${hidden()}</code><p>Host key<p><code>${shown()}</code>
      <p>Sleutel 2<p>${field(hidden())}`,
    "a heading reaches past a control to a boxed value": (hidden) =>
      `<h2>Token for the weather feed</h2><button>Reveal</button><pre>${hidden(40, HEX)}</pre>`,
    "hex is hidden under a heading for a code, or for a key that authenticates": (hidden) =>
      `<h2>Authorisation code</h2><code>${hidden(64, HEX)}</code>
      <h2>How scripts authenticate</h2><dl><dt>Key<dd><code>${hidden(40, HEX)}</code></dl>`,
    "a name with such a word in it is no label": (_, shown) =>
      `<h2>token-service</h2><code>${shown()}</code>`,
    "an administrator's link is hidden, and the public one is not": (hidden, shown) =>
      `<p>Link for guests${field(`https://a.test/${shown()}`)}<p>Admin URL${
        field(`https://a.test/${hidden()}`)
      }`,
    "a copy control says what its value is": (hidden, shown) =>
      `<p><span>${hidden()}</span> <button aria-label="Copy password">⧉</button></p>
      <h2>Secrets</h2><p><span>${shown()}</span> <button aria-label="Copy request ID">⧉</button></p>`,
    "a warning that it is shown once is enough": (hidden) =>
      `<p>${hidden(48, HEX)}<p>Write it down, as we never show it again.`,
    "other things happen only once": (_, shown) => `<p>We bill you only once.<p><code>${shown()}</code>`,
    "a code is to be pasted into a program": (hidden) =>
      `<p>Copy the code into your terminal.${field(hidden())}`,
    "every entry of a list follows the first": (hidden, shown) =>
      `<h2>Credentials</h2><ul>${times(6, (n) => `<li><p>mailer ${n}<p>${hidden()}<p>Unused`)}</ul>
      <p>${shown()}`,
    "every line of a wrapped key follows the first": (hidden) =>
      `<p>Your API key:<pre>${hidden(64)}\n${hidden(64)}\n${hidden(20)}</pre>`,
    "short codes of one length stand under a plural": (hidden) =>
      `<h2>Spare tokens</h2><ul>${times(6, () => `<li>${hidden(10)}`)}</ul>`,
    "such a list stays under another heading": (_, shown) =>
      `<h2>Tokens</h2><h3>Serial numbers by order</h3><ul>${times(6, () => `<li>${shown(10)}`)}</ul>`,
    "a link is called secret, a webhook, an invitation or a reset link": (hidden) =>
      `<p>Private address of this calendar<p>${field(`https://a.test/c/${hidden()}/all.ics`)}
      <p>Post to the webhook at https://a.test/in/${hidden()}.
      <p>Einladungslink<p>https://a.test/?i=${hidden()}
      <p>Reset your password here: https://a.test/u/7/${hidden(40, HEX)}`,
    "a link's own path says what it is for": (hidden) => field(`https://a.test/invitations/${hidden(10)}`),
    "a link in a field stands beside its token's control": (hidden) =>
      `<p>Report to${field(`https://a.test/r/${hidden()}`)}<button>New token</button>`,
    "other links stay whole": (_, shown) =>
      `<p>Link to this post${field(`https://a.test/p/${shown()}`)}
      <p>Notes on webhooks<p>https://a.test/n/${shown()}
      <p>Privacy terms: https://a.test/t/${shown()}
      <p>The reset link broke in https://a.test/commit/${shown(40, HEX)}`,
    "a value too long for an id is hidden without a word, where it stands apart": (hidden, shown) =>
      `<p>Tunnus<p>${hidden(32)}<p>Avain: ${hidden(33)}<p>We moved ${shown(34)} to the archive.`,
    "such a value stays under a label for an id, in any of the languages": (_, shown) =>
      `<p>Client ID<p>${shown(32)}<p>Bestellnummer: ${shown(33)}<p>订单编号<p>${shown(34)}`,
    "such a value stays if the page links to it": (_, shown) => {
      const id = shown(32);
      return `<p>${id}<p><a href="/sheets/${id}/edit">Open</a>`;
    },
    "one such value is hidden however often it stands": (hidden) =>
      `<h3>Avain</h3><p>${hidden(32)}`.repeat(5),
    "many such values are a column of ids": (_, shown) =>
      times(5, (n) => `<h3>Sheet ${n}</h3><p>${shown(32)}`),
    "a value as long as an id is hidden without a word only if it is handed out": (hidden, shown) =>
      `<p>Tunnus${field(hidden(20))}<p>Avain<p><span>${hidden(32, HEX)}</span> <button>Copy</button></p>
      <p>Tilaus<p>Uusi<p><code>${shown(22)}</code><p>Maksu${field(`pay_${shown(24)}`)}`,
    "a commit or a UUID is hidden under the bare word for key, and not for a copy control": (
      hidden,
      shown,
    ) =>
      `<p>Run${field(uuid(shown))}<p><code>${shown(40, HEX)}</code> <button>Copy</button></p>
      <p>Key: ${uuid(hidden)}<h2>Key</h2><p>${hidden(40, HEX)}`,
    "a notice that a secret was made reaches a commit's form and a UUID": (hidden) =>
      `<h2>Token created</h2><p>${hidden(40, HEX)}<div>Your key is ready!</div><p>Keep it safe<p>${
        uuid(hidden)
      }
      <p>Token erstellt: ${uuid(hidden)}`,
    "such a notice leaves labelled values, and other things are made too": (_, shown) =>
      `<h2>Token created</h2><p>Workspace: ${uuid(shown)}<h2>Branch created</h2><p>${shown(40, HEX)}
      <p>Fix token created twice<p>${shown(40, HEX)}`,
    "a sentence that asks to copy a key leads to it, and a control's name does not": (hidden, shown) =>
      `<p>Copy this API key to your server. The agent needs it.<p>${uuid(hidden)}<p>Copy token now<p>${
        uuid(shown)
      }`,
    "a QR code confirms an authenticator's key": (hidden) =>
      `<p>Semilla: ${hidden(16, BASE32)}<h2>Código QR</h2>`,
    "a warning may say that this is the only time": (hidden) =>
      `<p>This is the only time that you can see it.<p>${uuid(hidden)}`,
    "a link's text is hidden under its own label, though the target repeats it": (hidden, shown) => {
      const link = (value) => `<a href="/records/${value}/edit">${value}</a>`;
      return `<table><tr><th>Key<th>Owner<tr><td>${link(hidden(40, HEX))}<td>${link(shown(32))}</table>
      <h2>Upload key</h2><p>Made by<p>${link(shown(33))}`;
    },
    "a prefix marks hex as a secret key": (hidden, shown) =>
      `<p>Avain<p>sk-${hidden(32, HEX)}<p>Tilaus<p>or-${shown(32, HEX)}`,
    "a short code is hidden under a label for access, or a password's with its adjective last": (
      hidden,
      shown,
    ) =>
      `<dl><dt>Access code<dd>${hidden(10)}<dt>Contraseña temporal<dd>${hidden(11)}<dt>Password checksum<dd>${
        shown(12)
      }</dl>`,
    "an access code may be as long as a digest": (hidden) => `<p>Access code<p>${hidden(32, HEX)}`,
    "the id of a linked record is no secret in a webhook's link": (hidden, shown) => {
      const id = shown();
      return `<p><a href="/teams/${id}">${id}</a><p>Webhook URL${field(`https://a.test/${id}/${hidden()}`)}`;
    },
    "an access code in a field gets a name": (hidden) =>
      `<label>Access code <input value="${hidden(10)}"></label>`,
    "a postcode and a product's code stay in fields near a password": (_, shown) =>
      `<p>Change your password below<p>Postcode${field(shown(7))}<p>Product code${field(shown(10))}`,
    "a key stays under a heading for public ones, and an issue's key is no secret": (_, shown) =>
      `<p>Key: ${shown(10, BASE32)}<h2>GPG keys</h2><table><tr><th>Key<th>State<tr><td>${
        shown(40, HEX)
      }<td>Valid</table>`,
    "a licence key is known by its groups": (hidden) =>
      `<p>Lisenssi<p>${times(3, () => `${hidden(5, BASE32)}-`)}7K2X9`,
    "a short code is hidden in a column under invitations, and a name is not": (hidden) =>
      `<h1>Invites</h1><table><tr><th>From<th>Code<th>Uses<th>Ends<th>Role${
        times(3, () => `<tr><td>kim1990<td>${hidden(10)}<td>none<td>never<td>guest`)
      }</table>`,
    "boxed codes in rows are no file": (hidden) =>
      `<h1>Invite codes</h1><table>${times(2, () => `<tr><td><code>${hidden(12)}</code><td>unused`)}</table>`,
    "a link's purpose reaches past other segments to a long part": (hidden, shown) =>
      `<p>https://a.test/activation/step/${hidden(40)}<p>https://a.test/guide/step/${shown(40)}`,
    "other cells do not caption a value": (_, shown) =>
      `<table><tr><th>Build<th>Note${
        times(3, () => `<tr><td>${shown(32, HEX)}<td>Renew the API key`)
      }</table>`,
    "a password is hidden after the words that it was reset, or alone under a sentence": (hidden) =>
      `<p>Password reset to: ${hidden(10, "bcdfghjk23456789")}<p>Here is your new password for the shop:<h3>${
        hidden(6)
      }!${hidden(6)}</h3>`,
    "source stays whole in a listing, an editor and a table of lines": (_, shown) =>
      `<pre>sheet: ${shown(32)}\n${shown(33)}\nend</pre><p>Edit<div contenteditable><div>${
        shown(34)
      }</div></div>
      <p>View<table><tr><td><code>data = (</code><tr><td><code>${shown(35)}</code></table>
      <p>Terminal<div style="white-space:pre;font-family:monospace">${shown(36)}</div>`,
    "a value in its own box is hidden though a sample repeats it": (hidden) => {
      const key = hidden(32);
      return `<p>Avain<p><code>${key}</code><pre>connect ${key}\nquit</pre>`;
    },
    "the later lines of a certificate stay like its first": (_, shown) =>
      `<p>MIIF${shown(60)}<br>${shown(64)}<br>${shown(64)}`,
    "a link to be copied is hidden only if its random part is too long for an id": (
      hidden,
      shown,
    ) =>
      `<p>Linkki${field(`https://a.test/x/${hidden(32)}`)}<p>Share link${
        field(`https://a.test/s/${shown(20)}`)
      }`,
    "a key's number, or a sentence about requests, is no label for an id": (hidden, shown) =>
      `<h2>Keys</h2><p>Key #1${field(hidden(40))}
      <h2>Your key</h2><p>Add it to the header of each request:</p><code>${hidden(32, HEX)}</code>
      <p>Tracking key${field(hidden())}<p>Tracking code${field(shown(41))}<p>Ticket #${field(shown(42))}`,
    "a printed link's secret may be a UUID, or follow a word that makes only a key public": (hidden, shown) =>
      `<p>Post to https://a.test/hooks/${hidden(8, HEX)}-1f2e-4d3c-8b4a-${hidden(12, HEX)}
      <p>Open https://a.test/session-token/${hidden()}<p>Load https://a.test/x?site_key=${shown()}`,
    "a warning that it is shown once reaches a boxed value with a label of its own": (hidden, shown) =>
      `<p>This is shown only once.</p><label>Deploy bot</label><code>${hidden(40, HEX)}</code>
      <p>Owner ID: <code>${shown()}</code><p>Created: <code>${
        hidden(32, HEX)
      }</code><p>You will not see it again.`,
    "a value that begins a line under its name is no source, whatever holds it": (hidden) =>
      `<p>We will not show it again</p><textarea cols="80">${hidden(32, HEX)}</textarea>
      <h2>Upload key</h2><div style="white-space:pre;font-family:monospace">${hidden(20)}</div>
      <h2>Backup key</h2><p><b>${hidden(8)}</b>${hidden(14)}</p>`,
    "a boxed value in the form of a record's id is hidden near a word for a secret": (hidden) =>
      `<p>Use this key to sign your calls</p><code>key_${hidden()}</code>
      <h2>Token created</h2><p>Keep it safe</p><code>${hidden(24, BASE32)}</code>`,
    "a code or key of an unknown kind is hidden, in any of the languages": (hidden) =>
      [
        "Locker code",
        "Tresorcode",
        "Código de sala",
        "Code du vestiaire",
        "Ключ шлюза",
        "参加コード",
        "房间码",
      ]
        .map((label) => `<p>${label}<p>${hidden(3, BASE32)}7${hidden(4, BASE32)}`).join("") +
      `<p>Your album code is <b>${uuid(hidden)}</b> for now`,
    "a record's code, a promotion's and a one-time code stay, even with a copy control": (_, shown) =>
      [
        "Booking code",
        "Aktionscode",
        "Código de rastreio",
        "Код товара",
        "注文コード",
        "优惠码",
        "Verification code",
      ]
        .map((label) => `<p>${label}<p><b>${shown(8, BASE32)}</b> <button>Copy</button>`).join(""),
    "a record's number with its type in front stays under a code of an unknown kind": (_, shown) =>
      `<p>Delivery code: DLV-7${shown(6, BASE32)}`,
    "a code's label may go on to say what it is for": (hidden) =>
      `<p>Locker code for guests<p>7${hidden(6, BASE32)}<p>API: ${hidden(32, HEX)}`,
    "a password may stand in brackets, or under a label that ends in a verb": (hidden) =>
      `<p>We gave you a new password today: [${hidden(9)}].<p>Ihr Kennwort ist<p>${hidden(9, "bcdfghjk")}Q`,
    "a shared link's long part is hidden": (hidden, shown) =>
      `<p>https://a.test/shared/${hidden(32, HEX)}<p>https://a.test/share/${shown(8)}`,
    "the bare word for code needs mixed case or a copy control": (hidden, shown) =>
      `<p>Code: ${shown(8, BASE32)}<p>Clave: k${hidden(8)}Q<h2>Code</h2><p><b>${
        hidden(8, BASE32)
      }</b> <button>Copy</button>`,
    "codes of an unknown kind are hidden in a list": (hidden, shown) =>
      `<h2>Locker codes</h2>${times(5, () => `<p>${hidden(9)}`)}<h2>Product codes</h2>${
        times(5, () => `<p>${shown(8)}`)
      }`,
    "markup names a secret on a page in any language": (hidden, shown) =>
      `<p>Uusi<div class="temp-password-box">${hidden(9)}</div>
      <p>Vara${times(5, () => `<p class="recoveryCode">${hidden(10)}`)}
      <p>Nimi<div id="token-name">${shown(11)}</div>`,
    "markup names an id too, unless a label says otherwise": (hidden, shown) =>
      `<p>Asiakas<input id="app_id" readonly size="40" value="${shown(32, HEX)}">
      <p>Upload key<p><code id="app-id">${hidden(32, HEX)}</code>`,
    "a notice that holds only a value hands it over": (hidden, shown) =>
      `<p>Valmis<div role="alert"><p>${hidden(40, HEX)}</div><div role="alert"><p>Yhdistetty<p>${
        shown(40, HEX)
      }</div>`,
    "an icon that copies, or a click that selects all, hands a value out": (hidden, shown) =>
      `<p>Avain<p><span>${hidden(32, HEX)}</span><button><i class="icon-copy">⧉</i></button></p>
      <p>Toinen<p style="user-select:all">${hidden(20)}</p>
      <p>Tilaus<p><span>${shown(24, HEX)}</span><button><i class="icon-copy">⧉</i></button></p>`,
    "a value that can be generated anew is no id": (hidden, shown) =>
      `<p>Tunnus<p><span>${hidden(32, HEX)}</span> <button>Regenerate</button></p>
      <p>Lasku<div><p><span>${shown(22)}</span> <button>Generate invoice</button></p><p>${
        "Pay soon. ".repeat(30)
      }</div>`,
    "hex of a length that no digest has is hidden without a word": (hidden, shown) =>
      `<p>Avain<p>${hidden(48, HEX)}<p>Tiiviste<p>${shown(64, HEX)}`,
    "a licence key may have a product's name in front, or only the word for licence": (hidden) =>
      `<p>Lisenssi<p>FERNWOOD-PRO${times(4, () => `-${hidden(4, BASE32)}`)}<p>Lizenz<p>${hidden(32, HEX)}`,
    "a word for an id in a sentence, or in front of the word for key, opens nothing": (hidden) =>
      `<h2>New password</h2><p>It must be changed at the first login.<p>${hidden(10)}
      <p>Account key<p>${hidden(32, HEX)}`,
    "a password or a key is known in five more languages": (hidden) =>
      ["비밀번호", "كلمة المرور", "Kata sandi", "رمز عبور", "Mật khẩu"].map((label) =>
        `<p>${label}: ${hidden(10)}`
      )
        .join("") + `<p>API 키<p>${uuid(hidden)}`,
    "a lone short value, or a commit, stays under a heading about tokens": (_, shown) =>
      `<h2>API tokens</h2><p>${shown(7, BASE32)}<h2>Expire old tokens</h2><p>Ash committed today<p>${
        shown(40, HEX)
      }`,
    "a token that is shown once may stand near a word about commits": (hidden) =>
      `<p>We show it only once.<p>${hidden(40, HEX)}<p>May sign commits`,
    "a lone short value under a heading about tokens is hidden if it has a copy control": (hidden) =>
      `<h2>API tokens</h2><p><b>${hidden(10)}</b> <button>Copy</button>`,
    "a linked name that begins a sentence stays under a line about a password": (_, shown) => {
      const name = shown(10);
      return `<p>Reset password<p><a href="/${name}">${name}</a> pushed to main<h2>People</h2><b>${name}</b>`;
    },
    "hashes and ids stay near words for secrets": (_, shown) => {
      const linked = shown();
      return `<p>Drop the password prompt<p><code>${shown(40, HEX)}</code>
      <h2>Key figures</h2><code>${shown(40, HEX)}</code>
      <h2>Secrets</h2><p>Owner ID<p><code>${shown()}</code>
      <h2>Secrets</h2><a href="/vaults/${linked}"><code>${linked}</code></a>
      <h2>Secrets</h2><code>store_mount_${shown(8)}</code>
      <h2>Key</h2><code>scans/${shown()}.png</code>`;
    },
  }),

  async "a secret in a link's target is hidden when the page is read, and an id is not"({ noracu, open }) {
    const [invite, feed, shared, key, late, sheet] = [..."abcdef"].map((seed) => madeUp(seed, MIXED, 24));
    const record = "3f2504e0-4f89-41d3-9a0c-0305e82c3301";
    await open(
      `<p><a href="/invite/${invite}">Go</a> <a href="/c/${feed}.ics">Dates</a> <a href="/q?t=${shared}">Link to the invitation</a>
      <a href="/map?key=${key}">Map</a> <a href="/d/${sheet}">Plan</a> <a href="/invitations/${record}">Edit</a>
      <a id="later" href="/">Later</a> <button onclick="later.href = '/join/${late}'">Make</button>`,
    );
    await noracu.ok("browser_click", { text: "Make" });
    (await noracu.ok("browser_read")).has(
      "/invite/[redacted secret-",
      "/join/[redacted secret-",
      sheet,
      record,
    )
      .lacks(invite, feed, shared, key, late);
  },

  async "a code that reads as words is hidden under its label if it is there to be copied"({ open }) {
    const offered = (label, value) => `<h2>${label}</h2><p><b>${value}</b> <button>Copy</button></p>`;
    (await open(
      offered("Access code", "walnut-harbor-violin") + offered("Locker code", "MALORI") +
        offered("Branch", "fix-slow-start") + "<h2>Access code</h2><p>EXPIRED",
    )).has("fix-slow-start", "EXPIRED").lacks("walnut", "MALORI");
  },

  async "a value is hidden if a press that generates brought it up"({ noracu, open }) {
    const [secret, id] = ["made", "loaded"].map((seed) => madeUp(seed, HEX, 32));
    await open(
      `<button onclick="one.textContent = '${secret}'">Generate</button>
      <button onclick="other.textContent = '${id}'">Load</button><p>${
        "Nothing yet. ".repeat(20)
      }<p id="one"><p id="other">`,
    );
    (await noracu.ok("browser_click", { text: "Generate" })).has("[redacted secret-").lacks(secret);
    (await noracu.ok("browser_click", { text: "Load" })).has(id);
  },

  async "a field that is called name takes no secret, though its label ends in the word for one"(
    { noracu, open },
  ) {
    await open(`<label>Nimi token <input name="name"></label>`);
    (await noracu.ok("browser_fill", { label: "Nimi token", value: "nightly-export" })).has("nightly-export");
  },

  async "a password of letters alone is hidden under its label"({ open }) {
    (await open("<p>Password: QAmTBorn<p>Password: kvtImwqd<p>Password: NotSet")).has("NotSet").lacks(
      "QAmTBorn",
      "kvtImwqd",
    );
  },

  async "what is copied from behind dots is hidden in any language, and a shortened commit is not"(
    { noracu, open },
  ) {
    const [key, commit] = ["dotted", "cut"].map((seed) => madeUp(seed, HEX, 40));
    const copier = (name, value) =>
      `<button onclick="navigator.clipboard.writeText('${value}')">${name}</button>`;
    await open(`<p>${commit.slice(0, 7)} ${copier("Ota", commit)}<p>Avain •••••••• ${copier("Vie", key)}`);
    (await noracu.ok("browser_click", { text: "Ota" })).has(commit);
    (await noracu.ok("browser_click", { text: "Vie" })).has("[redacted secret-").lacks(key);
  },

  async "names with a generated part stay, even where they are handed out"({ open }) {
    const names = ["queue-worker-7d9f8b6c5d-x2k4p-canary", `cached_feed_entry_${madeUp("cache", HEX, 32)}`];
    (await open(names.map((name) => `<h2>Secrets</h2>${field(name)}`).join(""))).has(...names);
  },

  async "dates and IBANs stay where a key could stand"({ open }) {
    const values = ["05Jan2027", "20270105T101500Z", "MT84MALT011000012345MTLCAST001S"];
    (await open(values.map((value) => `<h2>Tokens</h2><p>${value}`).join(""))).has(...values);
  },

  async "a code that reads as a word is hidden with the rest of its list"({ open }) {
    const codes = ["tobanerisu", madeUp("listed", MIXED, 10), "wanodekilu", madeUp("last", MIXED, 10)];
    (await open(`<h2>Invite codes</h2><p>${codes.join("<p>")}<p>Regenerate`)).has("Regenerate").lacks(
      ...codes,
    );
  },

  async "a long listing of random values is read in linear time"({ open }) {
    const lines = times(
      10_000,
      (n) => `<span>k${n}:</span> <span>${madeUp(`line ${n}`, MIXED, 44)}</span>\n`,
    );
    (await open(`<h1>Lock file</h1><pre hidden>${lines}</pre>`)).has("Lock file");
  },

  async "a label that is as long as its value stays"({ open }) {
    const password = madeUp("label", MIXED, 8);
    (await open(`<p>PASSWORD<p>${password}<p>USERNAME`)).has("PASSWORD", "USERNAME").lacks(password);
  },

  async "a product's name stays where a code could stand"({ open }) {
    (await open("<h2>Invite code</h2><p>phpMyAdmin<h2>Invites</h2><p>html2canvas")).has(
      "phpMyAdmin",
      "html2canvas",
    );
  },

  async "a recovery phrase is hidden as a list"({ open }) {
    const words = "amber otter quilt raven sonar tulip umbra vapor waltz yacht zebra acorn".split(" ");
    const list = (make) => `<h1>Recovery phrase</h1><p>Keep the order.<ol>${words.map(make).join("")}</ol>`;
    (await open(list((word) => `<li>${word}`))).has("Keep the order").lacks(...words);
    words.reverse();
    (await open(list((word, at) => `<li>${at + 1}. ${word}`))).lacks(...words);
  },

  async "an invitation's short code is hidden, and a page's name is not"({ open }) {
    (await open("<p>https://a.test/invite/k7pRTw<p>https://a.test/invite/sendAgain"))
      .has("/invite/sendAgain").lacks("k7pRTw");
  },

  async "a field for addresses hides its link's secret, and the mark is never opened"(
    { noracu, site, open },
  ) {
    const secret = madeUp("address", MIXED, 24);
    (await open(
      `<label>Webhook URL <input type="url" size="80" value="https://a.test/hook/${secret}"></label>`,
    ))
      .has("/hook/[redacted secret-").lacks(secret);
    await noracu.fails("invalid_arguments", "browser_navigate", {
      url: site.url("/hook/") + "[redacted secret-1]",
    });
  },

  async "names near the words for secrets stay, and a list of words does not uncover a key"({ open }) {
    const key = madeUp("menu", MIXED, 24);
    (await open(
      `<p>https://a.test/hooks/useDOMRect<p>Password hashing: Argon2id<h2>Recovery key</h2><p>${key}<ul>${
        times(12, () => "<li>menu")
      }`,
    ))
      .has("useDOMRect", "Argon2id").lacks(key);
  },

  async "a phrase in numbered rows is hidden, as is a password after its owner's name"({ open }) {
    const words = "abandon basket cactus dolphin engine fabric garlic hammer island jacket kitten lemon"
      .split(" ");
    const row = (from) =>
      `<p>${words.slice(from, from + 3).map((word, at) => `${from + at + 1}.${word}`).join(" ")}`;
    (await open(
      `<p>Your recovery phrase:${[0, 3, 6, 9].map(row).join("")}<h2>Password for admin: Xk9fT2qLm7</h2>`,
    ))
      .lacks(...words, "Xk9fT2qLm7");
  },

  async "the id in the page's own address is no secret"({ noracu, site }) {
    const [id, secret] = ["id", "secret"].map((seed) => madeUp(seed, MIXED, 24));
    const url = site.route(`/teams/${id}`, `<p>Webhook URL${field(`https://a.test/${id}/${secret}`)}`);
    (await noracu.ok("browser_navigate", { url })).has(`https://a.test/${id}/[redacted secret-`);
  },

  async "a secret that a click brings up is hidden in that click's reply"({ noracu, open }) {
    const secret = madeUp("late", MIXED, 24);
    await open(
      `<h2>Invite link</h2><div id="place"></div>
      <button onclick='place.innerHTML = ${
        JSON.stringify(field(`https://a.test/i/${secret}`))
      }'>Make</button>`,
    );
    (await noracu.ok("browser_click", { text: "Make" })).has("https://a.test/i/[redacted secret-").lacks(
      secret,
    );
  },
});
