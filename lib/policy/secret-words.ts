// What secrets are called in English, Spanish, German, Japanese, French, Portuguese, Russian, Italian, Dutch,
// Polish, Turkish and Chinese. The commonest terms are also in Arabic, Indonesian, Korean, Persian and Vietnamese.

/**
 * - `password`, and `key` for keys, seeds and secrets whose name leaves no doubt.
 * - `token`: a word with other meanings too, as in "token amount" and "secret Santa".
 * - `recovery`: codes that come as a list. `pin`: a few digits. `card`: a card's number.
 * - `code`: a one-time code. `access`: a short code that lets in whoever has it.
 * - `setting`: the end of a name such as `MAPS_KEY` or `--key`. Most such names are of ordinary things, so only the value can tell.
 */
export type SecretKind = keyof typeof TERMS;

export interface Mention {
  kind: SecretKind;
  start: number;
  end: number;
}

/** A space stands for any joint between words, or none. `<` and `>` are the ends of a word. */
const TERMS = {
  recovery:
    `(?:recovery|backup|scratch|emergency) (?:code|key|token)s?>|(?:recovery|seed|mnemonic) phrase>|(?:wiederherstellungs|backup|notfall) (?:codes?|schlüssel)
    |(?:c[óo]digos?|claves?|chaves?) de (?:recupera(?:ci[óo]n|ção)|respaldo|backup)|(?:codes?|clés?) de (?:récupération|secours)
    |(?:codic[ei]|chiave) di (?:recupero|backup|ripristino)|herstel (?:codes?|sleutel)|(?:kody?|klucz) (?:odzyskiwania|zapasow[ye])
    |(?:коды?|ключ) восстановления|резервны[йе] коды?|kurtarma (?:kod|anahtar)\\p{L}*|(?:リカバリー?|バックアップ|回復)(?:コード|キー)|恢复(?:代?码|密钥)|备用码`,
  code:
    `<(?:t?otp|2fa|mfa)>(?! (?:secret|key|seed))|(?:one time|\\d digit|verification|authentication|authenticator|sms) code>
    |(?:bestätigungs|verifizierungs|einmal|authentifizierungs) code|c[óo]digo de (?:verifica|autentica)(?:ci[óo]n|ção)
    |code (?:de vérification|d.authentification|à usage unique)|codice di (?:verifica|autenticazione)|verificatie code
    |kod (?:weryfikacyjny|jednorazowy|sms)|код подтверждения|одноразовый код|doğrulama kodu|(?:認証|確認|ワンタイム)コード|[验驗][证證][码碼]`,
  pin:
    `<(?:cv[cv]2?|csc|pin(?: code| number)?|пин(?: код)?)>|security code>|sicherheits code|prüf (?:nummer|ziffer)|geheimzahl
    |c[óo]digo de segur(?:idad|ança)|code (?:de sécurité|confidentiel)|cryptogramme|codice di sicurezza|beveiligings code
    |kod (?:bezpieczeństwa|zabezpieczający)|код безопасности|güvenlik kodu|セキュリティー?コード|暗証番号|安全[码碼]`,
  access:
    `<(?:access|invite|invitation|join|share|door|unlock) code>|(?:zugangs|zugriffs|einladungs|toegangs|uitnodigings) code>
    |c[óo]digo de (?:acceso|acesso|invitación|convite)|code d.(?:accès|invitation)|codice (?:di |d.)?(?:accesso|invito)
    |kod (?:dostępu|zaproszenia)|код (?:доступа|приглашения)|(?:erişim|davet) kodu|(?:アクセス|招待)コード|(?:访问|邀请)码
    |(?:كود|رمز) الدخول|kode akses|초대 코드|mã truy cập`,
  card:
    `(?:credit|debit|payment) card(?: number)?>|<(?:card|cc) (?:number|no|num)>|<card #|karten nummer|kaart nummer|creditcard nummer
    |n[úu]mero d[eo] (?:la )?(?:tarjeta|cartão)|numéro de (?:la )?carte|numero (?:della |di )?carta|numer karty|номер карты
    |kart numarası|カード番号|卡[号號]`,
  password:
    `pass (?:word|code|phrase)>|<(?:passwd|pwd)>|passwort|kennwort|contraseña|<clave de acceso>|mot de passe|phrase secrète
    |<senha>|palavra passe|wachtwoord|<has(?:ło|ła|łem)>|<парол[ьяе]м?>|<(?:şifre|parola)(?:n[iı]z[iı]?|s[iı]|y[iı])?>|パスワード|パスフレーズ|パスコード|密[码碼]|口令
    |كلمة (?:ال)?(?:مرور|سر)|kata sandi|비밀 번호|رمز عبور|گذرواژه|mật khẩu`,
  key:
    `<(?:api|access|secret|private|auth|signing|encryption|master|setup|stream|plain text|t?otp|2fa|two factor) key>|<(?:client|app|api|consumer|webhook|shared|signing|t?otp|2fa|mfa|two factor|authenticator) (?:secret|seed)>
    |<(?:api|access|auth|bearer|refresh|session|bot) token>|(?:api|zugriffs|zugangs|geheimer|privater) (?:schlüssel|token)
    |<(?:clave|chave|clé|chiave)(?: de| di| da| d.)? (?:api|secreta|secrète|segreta|privada|privée|privata|acesso|accès|accesso)>
    |(?:token|jeton) (?:de|di|d.) (?:acceso|acesso|accès|accesso)|(?:secreto?|segredo|segreto) (?:del?|du|do) cliente?>
    |(?:api|geheime|toegangs|privé) (?:sleutel|token)|klucz (?:api|prywatny|tajny|dostępu)|tajny klucz|token dostępu|sekret klienta
    |(?:ключ|токен) (?:api|доступа)|(?:api|секретный|закрытый) ключ|(?:секрет|ключ) клиента|(?:api|gizli|erişim) anahtar\\p{L}*
    |(?:api|アクセス|シークレット) キー|秘密鍵|密[钥鑰]|私[钥鑰]
    |<(?:licen[cs]e|activation) key>|<activation code>|lizenz schlüssel|licentie sleutel|<(?:clave|chave|clé|chiave) d[ei] licen\\p{L}+
    |klucz licencyjny|лицензионный ключ|lisans anahtar\\p{L}*|ライセンスキー`,
  token:
    `token>|<(?:secret|secreto|segredo|segreto|sekret|geheimnis|geheim|jeton|токен|секрет)>|belirte[çc]\\p{L}*|<(?:this|your|following) key>|トークン|シークレット|令牌|토큰|시크릿|توکن`,
  setting: `(?<!public|publishable|site|pub|idempotency)(?:_|--)(?:key|salt)>`,
};
const KINDS = Object.keys(TERMS) as SecretKind[];

export function pattern(terms: string): string {
  return terms.replace(/\n\s*/g, "").replaceAll(" ", "[ _\\u00a0-]?")
    .replaceAll("\\p{L}", "[a-zà-žа-я]")
    .replace(/(?<!\?)</g, "(?<![a-zà-žа-я])").replaceAll(">", "(?![a-zà-žа-я])");
}

const MENTION = new RegExp(KINDS.map((kind) => `(${pattern(TERMS[kind])})`).join("|"), "gi");
const ANY_TERM = new RegExp(pattern(Object.values(TERMS).join("|").replace(/[<>]/g, "")), "i");

/** Every term holds one of these. Most text holds none, and this takes a fifth of the time to find that out. */
const STEM =
  /pass|pwd|wort|woord|tok|jeton|se[cgk]r|geheim|key|c[oó]d|kod|otp|[2m]fa|cv[cv]|csc|seed|salt|phrase|cc.?n|pin|car[dt]|kaa?rt|tarj|cl[aeé]|chia?v|sleu|klucz|senha|contras|crypt|ssel|prüf|ifre|parol|anaht|belirt|sandi|[ł\u0400-\u1fff\u3040-\ud7af]/i;

/** Words for something about a secret, which is not the secret: its name, its hint, its expiry. */
const ABOUT =
  `names?|id|identifier|label|title|description|note|hint|length|strength|policy|reset(?! to>)|type|scopes?|expir\\p{L}*|holder
  |lifetime|limit|count|prefix|url|uri|endpoint|file|path|fingerprint|question|manager|hinweis|bezeichnung|naam|adı|ipucu`;
const ABOUT_AFTER = new RegExp(
  pattern(`^(?:['’]?s)? (?:(?:${ABOUT})>|の?(?:名|ヒント|説明|有効期限)|提示|이름)`),
  "i",
);
const ABOUT_BEFORE = new RegExp(
  pattern(
    `<(?:(?:name|nombre|nome?|naam|id|description|descripción|descrição|descrizione|indice|pista|dica|hint|label|note|title)
    > (?:of|for|to|de|del|dell.|della|du|des|do|da|für|van|voor|para|pour|per)>(?: \\p{L}+>){0,3}|nazwa|имя|название|nome|nama|tên|název|نام|اسم) $`,
  ),
  "i",
);

/** Where the text speaks of a secret itself. */
export function* mentionsIn(text: string): Generator<Mention> {
  for (const match of STEM.test(text) ? text.matchAll(MENTION) : []) {
    const [start, end] = [match.index, match.index + match[0].length];
    if (ABOUT_AFTER.test(text.slice(end, end + 20))) continue;
    if (ABOUT_BEFORE.test(text.slice(Math.max(0, start - 50), start))) continue;
    yield { kind: KINDS[match.findIndex((group, at) => at && group) - 1]!, start, end };
  }
}

/** For texts that were run together, where words have no ends. False only if `mentionsIn` would find nothing. */
export function mayMentionSecret(joined: string): boolean {
  return STEM.test(joined) && ANY_TERM.test(joined);
}

/** `clientSecret` as `client Secret`. */
export function spacedOut(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, "$1 $2");
}

const SEARCH = /^\W*(?:search|filter|find|buscar|such|recherch|pesquis|cerca|zoek|szukaj|поиск)|検索|搜索/i;
/** What may follow a word that has other meanings, if it is to mean a secret. */
const LABEL_END = /^(?:[ _-]?(?:value|data|input|field|here|\d+))?\s*(?:$|[(（:：*\]]|for |を|です)/i;
/** A field for these may well explain itself with the word "password". */
const ACCOUNT = /e-?mail|user ?name|correo|courriel|メール|почт|邮箱/i;

/** The kind of secret that a field's label, name or question asks for, if any. */
export function kindNamed(label: string): SecretKind | undefined {
  const text = spacedOut(label.slice(0, 100)).normalize().trim();
  if (SEARCH.test(text)) return undefined;
  for (const { kind, start, end } of mentionsIn(text)) {
    if (kind === "setting") continue;
    const isAmbiguous = kind === "token" || /^pin$/i.test(text.slice(start, end));
    if (isAmbiguous && !LABEL_END.test(text.slice(end))) continue;
    const before = text.slice(0, start);
    if (kind === "password" && ACCOUNT.test(before) && /\b(?:reset|recover|forgot)/i.test(before)) continue;
    return kind;
  }
}

export function namesSecret(label: string): boolean {
  return kindNamed(label) !== undefined;
}
