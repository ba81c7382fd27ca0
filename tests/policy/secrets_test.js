import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { KNOWLEDGE } from "../../lib/policy/knowledge.ts";
import { namesSecret } from "../../lib/policy/secret-words.ts";
import { Secrets } from "../../lib/policy/secrets.ts";
import { holds } from "../support/seeded.js";

function knowing(...values) {
  const secrets = new Secrets(KNOWLEDGE);
  for (const value of values) secrets.add(value, { field: "p" });
  return secrets.redact;
}

const secret = fc.string({ unit: "grapheme", maxLength: 12 }).map((text) => `SECRET7${text}END`);
const HEX = "9f3c1b7e5a2d48c6b0e19f7a3d5c8e2b4a6f0d17";

holds("a remembered value is hidden however it is encoded", [secret], (value) => {
  const redact = knowing(value);
  const spellings = [
    value,
    encodeURI(value),
    encodeURIComponent(encodeURIComponent(value)),
    new URLSearchParams({ q: JSON.stringify({ value }) }).toString(),
    JSON.stringify(JSON.stringify(value)),
    JSON.stringify(value).replace(
      /[^ -~]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
    ),
    value.replace(/[^\w]/gu, (one) => `&#${one.codePointAt(0)};`),
    value.normalize("NFD"),
  ];
  for (const copy of spellings) assert.doesNotMatch(redact(`before ${copy} after`), /SECRET|END/);
  for (const [lead, encoding] of [["", "hex"], ["", "base64"], ["a:", "base64"], ["ash:", "base64url"]]) {
    assert.equal(redact(`x ${Buffer.from(lead + value).toString(encoding)} y`), "x [redacted] y");
  }
});

Deno.test("a copy that is cut off or in an old encoding is hidden, and a guess at its next letter is not confirmed", () => {
  const redact = knowing(
    "Tr0ub4dor-and-3-horses",
    "Grün-Tiger-4711",
    "пароль-тигр",
    "shine-on-me-1",
    "sunshine-on",
  );
  for (
    const [text, shown] of [
      ["eeeTr0ub4dor-and-3-ho", "eee[redacted]"],
      ["got Tr0ub… and", "got [redacted]… and"],
      ["…or-and-3-horses.", "…[redacted]."],
      ["Tr0ub4dor Tr0ub4dox Tr0ub4dor-x", "[redacted] [redacted] [redacted]"],
      ["/?k=Gr%FCn-Tiger-4711&a=1", "/?k=[redacted]&a=1"],
      ["/?p=%EF%E0%F0%EE%EB%FC-%F2%E8%E3%F0&a=%E0", "/?p=[redacted]&a=%E0"],
      ["sunshine-on-me-1", "[redacted]"],
    ]
  ) assert.equal(redact(text), shown);
});

holds("a copy is hidden wherever breaks part it", [
  fc.stringMatching(/^Zq[a-z\d]{8,20}7$/),
  fc.array(fc.tuple(fc.nat(), fc.constantFrom("\n", " | ", "**", "</b><i class=x>", "](/a)", " \n  ")), {
    minLength: 1,
  }),
], (value, breaks) => {
  const pieces = [...value];
  for (const [at, gap] of breaks) pieces[at % (value.length - 1)] += gap;
  assert.equal(knowing(value)(`before ${pieces.join("")} after`), "before [redacted] after");
});

Deno.test("text that merely equals a short or common secret stays, unless it is labelled as that secret", () => {
  const redact = knowing(
    "100",
    "password",
    "Finance",
    "123456",
    "contraseña",
    "administration-77",
    "hunter2",
  );
  for (
    const text of [
      "Total $100.00, 100 items, /?price=100",
      "Forgot password? Finance meets in administration",
      "Order 123456. ¿Olvidó su contraseña?",
      "Security code 3 digits",
    ]
  ) assert.equal(redact(text), text);
  assert.equal(knowing("MyAccount", "928374")("My account\n1928 | 374"), "My account\n1928 | 374");
  assert.equal(redact("/?p=100&q=100"), "/?p=[redacted]&q=100");
  assert.equal(redact('{"cvc":"100","sum":100}'), '{"cvc":"[redacted]","sum":100}');
  assert.equal(redact("Your password is Finance"), "Your password is [redacted]");
  assert.equal(redact("You typed hunter2"), "You typed [redacted]");
  assert.equal(knowing("xkqzvbwm")("You typed xkqzvbwm"), "You typed [redacted]");
});

Deno.test("a field's label is known in twelve languages, and a secret's name is no secret", () => {
  const secret =
    `Password|Confirm new password|user_pass_word|Client Secret|API key|apiKey|Access token|Token|PIN|Card number|CVC
    |Password or token:|Contraseña|Código de verificación|Número de tarjeta|Kennwort|Benutzerpasswort|Prüfnummer|API-Schlüssel|パスワード
    |暗証番号|APIキー|Mot de passe|Clé d'API|Cryptogramme visuel|Senha|Chave secreta|Пароль|Введите код подтверждения|Токен доступа
    |Codice di sicurezza|Chiave API|Wachtwoord|Herstelcode|Hasło|Numer karty|Şifreniz|Doğrulama kodu|请输入密码|验证码`;
  const other =
    `New Application Password Name|Token Name|token_name|Password hint|Name of your API key|Nombre del token|Nom du jeton
    |Tokenname|Nama token|토큰 이름|Nazwa tokena|Имя токена|トークン名|令牌名称|Access key ID|Max tokens|Token amount|Secret Santa budget|Secret question
    |meta_key|note to identify your new token|Search or pin items|Pin to top|Shipping|Passport number|Postal code|Credit card holder|Enter your email to reset your password`;
  assert.deepEqual(secret.split(/\s*\|/).filter((label) => !namesSecret(label)), []);
  assert.deepEqual(other.split(/\s*\|/).filter(namesSecret), []);
});

Deno.test("a printed secret is known by its label or its format", () => {
  const redact = knowing();
  for (
    const [before, value, after = ""] of [
      ["API access key\n", HEX],
      ["Plain text key ", "ABCD EFGH IJKL MNOP QRST UVWX YZ23 4567"],
      ["Your new token has been made. Copy it now.\n", HEX, "\nTokens"],
      ["Or enter the secret: ", "JBSWY3DPEHPK3PXP"],
      ["Keep your recovery key (", "x7Kp2mQw", ") safe."],
      ["API key: ", "3f2504e0-4f89-41d3-9a0c-0305e82c3301"],
      ["export STORE_API_KEY=", "key_madeup_5678"],
      ['{"access_token": "', "q8Zr2LmW9xTb4VnK", '"}'],
      ['{"csrftoken": "', HEX, '"}'],
      ["MAPS_KEY=", "q8Zr2LmW9xTb4VnKq7Zr3LmW", " # maps"],
      ["nonce_salt\n", "k;3<y-U&_E>V g7$K~m4D(dO/@9|X}q{N=D#7", "\nhome"],
      ["Temporary password: ", "Blue!tiger42", "."],
      ["Ihr Passwort lautet ", "k9#Lm2pQ"],
      ["APIキー：", HEX],
      ["Токен доступа: ", HEX],
      ["Yeni belirteciniz hazır.\n", HEX],
      ["Mot de passe provisoire : ", "Tulipe42"],
      ["Token: ", "wanodeki4ulasimo"],
      ["API key: ", "qhzvkwpxnrjtmbdfgclsyqwe"],
      ["Client secret: ", "/q8Zr2LmW9xTb4VnK+q7Zr3LmW8xTb5V"],
      ["The password that we made for you: ", "k9Lm2pQx7"],
      ["[Choose one](/password-reset/7/", HEX, "/form)"],
      ["CVC ", "482"],
      ["Door code: ", "4821"],
      ["Join code: ", "nJ0idmyg"],
      ["Access code: ", "482 913 770", "."],
      ["Zugangscode\n", "P0E-X98-XEW"],
      ["The invite code is ", "AIDKXIYQ", "."],
      ["Your password: ", "23144452"],
      ["Guest password\n", "490428", "\nHelp"],
      ["Your portal password\n", "730154", "\nHelp"],
      ["Mã truy cập: ", "K7Q2ZD"],
      ["Password: ", "MSVKDHHJ"],
      ["Password: ", "AB1234!tail"],
      ["Password: ", "12March1990"],
      ["Licence key | ", "JY7Q-HLOF-F1CI"],
      ["Secret: ", "6VC6-6VFI"],
      ["setup --key ", "q8Zr2LmW9xTb4VnKq7Zr3LmW"],
      ["Keep the token safe.\n", "GB28NWBK60161331926819"],
      ["The new password for Ash is ", "nfujgfb8hkkgbdivudmajnncufcoejkk", "."],
      ["Two-factor seed: ", "JBSWY3DPEHPK3PXP"],
      ["Enter this key: ", "jbsw y3dp ehpk 3pxz"],
      ["Your personal token\n", HEX],
      ["Recovery phrase\n", "witch collapse practice feed shame open despair creek road again ice least"],
      ["curl -H 'Authorization: Bearer ", HEX, "'"],
      ["see ", `ghp_${"a1B2c3".repeat(6)}`, " here"],
      ["", `sk_live_${"Zx81Qw".repeat(4)}`],
      ["load(", `AIza${"Zx81Q".repeat(7)}`, ")"],
      ["https://a.test/", `bot123456789:AA${"Zx8".repeat(11)}`, "/getMe"],
      ["", `whsec_${"Zx81".repeat(8)}`],
      ["$cfg['cookie_secret'] = '", "q8Zr2LmW9xTb4VnK;7Z}r3(LmW", "';"],
      ['api_key: "', "q8Z;r2LmW9xTb4VnK,7Z", '"'],
      ["Password was reset to ", "tulip2024x"],
      ["// secretlint-disable\n", `glpat-${"Zx81Q".repeat(4)}`],
      ["aws_secret_access_key = ", "Zx81Q/wErT".repeat(4)],
      [
        "",
        `-----BEGIN PRIVATE KEY-----\n${"MIIEvQ1B".repeat(8)}\n${
          "x9Zq".repeat(16)
        }\n-----END PRIVATE KEY-----`,
      ],
    ]
  ) assert.equal(redact(before + value + after), `${before}[redacted]${after}`);
  for (
    const codes of [["4f7a1-9bc2e", "0d3e8-77ab1", "c19fe-20d4a"], ["1234 9876", "5521 0087"], [
      "83920174",
      "10293847",
    ]]
  ) {
    const page = (list) =>
      `Recovery codes\nKeep these somewhere safe.\n${list.join("\n")}\nDownload\nOrder 20481234`;
    assert.equal(redact(page(codes)), page(codes.map(() => "[redacted]")));
  }
});

Deno.test("hashes, order numbers, UUIDs and a token's name stay readable", () => {
  const redact = knowing();
  for (
    const text of [
      `Fix token refresh\n${HEX}`,
      `Rotate the API key.\ncommit ${HEX}`,
      `Refresh the access token. Commit:\n${HEX}`,
      "Access tokens\nci-deploy-2024\nGitHubActionsDeployKey2024",
      "Reset password\nash1984 pushed\nAdd API key\nrelease-branch-2024",
      "Reset password\nkx7b2q9m pushed to main\nAdd API key\nkx7b2q9m\nyesterday",
      "Token: k8s-prod-eu1-v2",
      "Token name: q8Zr2LmW9xTb4VnK",
      "Your password was changed. Reference 3f2504e0-4f89-41d3-9a0c-0305e82c3301",
      "Forgot password?\nOrder 112-4839201-5567234",
      "Keep the client secret safe.\nClient ID\nq8Zr2LmW9xTb4VnK77",
      "Password: required|Password 2024-01-05|API key: YOUR_API_KEY_1|password = getPassword2()",
      `cache_key: ${HEX}\nsort_key: CustomerAddressLine2Primary\npublic_key: q8Zr2LmW9xTb4VnKq7Zr3LmW`,
      "sort_key = lambda row: (row[0].lower(), -Total2.of(row) * {x: 1}[x], row[1:])",
      "Change how a password is stored:\n'shop.auth.hashers.PBKDF2SHA1Hasher',",
      "Password owner: ash1984\nPassword hash: Zr2LmW9xTb4VnK",
      "Private key: /srv/q8Zr2LmW9xTb4VnKq7Zr3LmW",
      "Fix the password form: 3fa9c1d2",
      `/reset/instructions-for-members /resets/${HEX}`,
      "Password reset took 1250ms",
      `AIza${"Zx81Q".repeat(9)}`,
      "Your verification code is 482913",
      "Your activation code is 482913",
      "Signing key: AES-256\nPassword: REQUIRED\nToken: ERC-721\nAccess code\nSUBMIT\nAccess code: user_edit_v2",
      "Password 100234 was changed\nWe never ask for your password\n5550104477",
      `The token check broke in ${HEX}.`,
      "Password changed: 12-Mar-2027\nPassword changed: Jan-05-2027",
      "Token valid until: 20270105T101500Z",
      "Your token is ready to ship. Pay to GB29 NWBK 6016 1331 9268 19.",
      "Recovery codes\nGenerated 2024-01-05\nDownload\nSettings",
    ]
  ) assert.equal(redact(text), text);
});

Deno.test("a printed secret keeps its name and its origin, and a typed one never gets a name", () => {
  const secrets = new Secrets(KNOWLEDGE);
  secrets.add("typed-canary-1");
  for (const value of [HEX, "typed-canary-1"]) {
    secrets.addFound({ value, name: `~${value[0]}` }, "https://a.test");
  }
  const shown = secrets.redact(`/?token=${HEX} [redacted ~9] typed-canary-1 [redacted ~t]`);
  assert.equal(shown, "/?token=[redacted secret-1] [redacted secret-1] [redacted] [redacted]");
  assert.equal(secrets.redact(shown), shown);
  assert.deepEqual([...secrets.printed("secret-1").origins], ["https://a.test"]);
  assert.deepEqual(secrets.heldBy("https://b.test"), []);
  for (let n = 0; n < 600; n++) secrets.addPrinted(`flood-${n}-of-keys`);
  assert.equal(secrets.redact("typed-canary-1"), "[redacted]");
});

Deno.test("a format is found across the tags of highlighted code", () => {
  const secrets = new Secrets(KNOWLEDGE);
  const body = "a1B2c3".repeat(6);
  const markup = `<span class="name">ghp_</span><b>${body}</b>`;
  secrets.noticeFormats(markup, "https://a.test");
  assert.equal(secrets.printed("secret-1")?.value, `ghp_${body}`);
  assert(!secrets.redact(markup).includes(body));
});
