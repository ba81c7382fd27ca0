// Words that suggest a secret without naming one, in the languages of secret-words.ts and in its notation.
import { pattern } from "./secret-words.ts";

const OWNED = `(?:your|this|the|copy|ihr|dein|[st]u|este|seu|votre|ce|il tuo|uw|je|twój|ваш)`;

const HINTS = {
  /** Plurals, and other words that head a page of secrets. */
  credential:
    `tokens>|<(?:secrets|jetons|токены)>|credential|credencia|credenzial|zugangsdaten|anmeldedaten|inloggegevens|уч[её]тные данные|認証情報|凭[据证]|^api[\\s:：|]*$`,
  plural: `<(?:tokens|jetons|токены|keys|c[óo]digos|codici|kody|коды|kodları)>|codes>`,
  key:
    `<(?:keys?|claves?|chaves?|clés?|chiav[ei]|klucze?|ключи?|kunci|khóa)>|schlüssel|sleutel|anahtar|キー(?![ボワ])|키(?![가-힣])|مفتاح|کلید`,
  licence: `<li[cz]en(?:[cs]es?|z|zen|za|[cs]ia|ça|tie|cja)>|<lisans>|лицензия|ライセンス|许可证`,
  code: `[ck]ode>|<(?:c[óo]digo|codice|kod[uy]?|код)>|コード|[码碼]|코드|卡密`,
  /** A label whose noun is "code" or "key". It comes last in some languages and first in others. */
  codeLabel:
    `(?:[ck]ode|<(?:key|kodu?|код|ключ|anahtarı)|schlüssel|sleutel|コード|キー|[码碼]|코드|卡密)(?: (?:is|ist|lautet)| ?[はを为是])?[\\s:：|*]*$
    |^\\s*(?:${OWNED} )?(?:c[óo]digo|codice|code d[eu]?|kode?|код|clave|chave|clé|chiave|klucz|ключ)>`,
  /** What a code is for, if it only identifies something or is meant to be passed round. */
  record:
    `<(?:book|reserv|confirm|track|ship|parcel|pedido|commande|ordine|zamów|sipariş|pesanan|заказ|брон|prenota|rastre|segui|suivi|envío|отслеж|трек)
    |buchung|bestell|sendung|boeking|rezerw|rezerv|予約|注文|追跡|受付|[订訂运運][单單]|[预預][约約订訂]|取[件餐]|예약|주문
    |<(?:promo|coupon|cup[oó][mn]|kupon|discount|des?c[ou]+e?nto|sconto|réduction|refer|affiliat|indica|parrain|скид|промо|рефер|indirim)
    |rabat|korting|aktions|クーポン|紹介|[优優]惠|推[荐薦广廣]|쿠폰|추천
    |<(?:produ|prodo|art[ií][ck]|item|asset|customer|client|supplier|vendor|employee|staff|student|cours|project|issue|товар|ürün)|kunden|商品|상품
    |<(?:err|status|exit|source|colou?r|country|tax|fiscal|swift|bank|sort|short|post|zip|bar|qr|unicode|primary|foreign|pix|ошиб|hata|błęd)
    |fehler|quell|エラー|ソース|[号號编編代条條维維源页尺误誤][码碼]`,
  /** A control that makes a secret or uncovers one. Ids are never made anew. */
  issue:
    `<(?:r[eéi]|wy)?g[eé]n[eé]r(?:ate|ar?|er|ieren|eren|uj)>|<(?:gerar|reveal|revelar|révéler|rotate)>|генерир|生成|再発行|생성`,
  shown:
    `<(?:show|see>|view|display|visible|appear|retriev|mostr|exib|affich|visuali|getoond|weergegev|wyświetl|показ|göster)|gezeigt|sichtbar|表示|显示`,
  once:
    `only>(?: \\p{L}+>){0,6} once|only time>|(?:not|n.t|never)>(?: \\p{L}+>){1,7} again|nur>(?: \\p{L}+>)? einmal|nicht (?:mehr|erneut|wieder)
    |una (?:sola )?vez|uma (?:única )?vez|<(?:no|não|non)>(?: \\p{L}+>){1,4} (?:de nuevo|n(?:ov|uev|uov)amente)|(?:une seule|qu.une) fois
    |una sola volta|(?:één|een) (?:keer|maal)|tylko raz|только один раз|bir daha|一度(?:だけ|しか)|[仅只].{0,3}一次`,
  /** Ends a notice that something was just made. */
  made:
    `(?:<(?:(?:re)?generated|created|issued|ready|erstellt|generiert|(?:cre|cri|gener|ger)a[dt][oa]|créée?|générée?|aangemaakt|utworzony|создан|oluşturuldu)>
    (?: (?:successfully|con éxito|correctamente|com sucesso|avec succès|con successo))?|(?:作成|生成|発行)(?:され|し)ました|(?:创建|生成)(?:成功)?)[\\s.!:。！：]*$`,
  /** Asks for a code to be carried to another program. */
  paste:
    `(?:[ck]op[iy]|копир).{0,30}(?:<(?:c[oó]d(?:e|igo|ice)|kod|код)>)|(?:<code|<kodu|コード).{0,20}(?:kop[iy]|コピー)|复制.{0,10}码|authori[sz]ation code>`,
  commit: `<(?:commit|cherry pick|коммит)|コミット|提交于`,
  authentication:
    `otp>|<(?:[2m]fa|qr)>|two (?:factor|step)|auth?enti(?:[ck]a|[fz])|аутентифик|uwierzyteln|doğrula|認証|[验驗][证證]`,
  invitation: `<invit|<convite|einladung|uitnodig|zaprosz|приглаш|<davet|招待|邀请`,
  /** What else a link is for, if having it is enough to use it. */
  purpose: `web hook|вебхук
    |<reset|zurücksetz|restablec|réinitialis|redefini|reimpost|сброс|sıfırla|リセット|再設定|重置
    |<(?:secret|segret|sekret|geheim|priv(?:at|ad|é)|prywatn|gizli|секретн|приватн)|秘密|私密|非公開
    |<(?:magic|(?:log|sign) in>|admin (?:link|url))`,
  link:
    `<(?:url|uri|link|lien|enlace|ad+res|dirección|endereço|indirizzo|ссылк|адрес|bağlant)|link>|リンク|链接|地址`,
  copy: `[ck]op[iy]|clipboard|копир|コピー|复制|複製|복사|نسخ|کپی|<salin>|sao chép`,
  /** A label that leaves it to the heading to say what the value is. */
  vague:
    `^(?:value|valor|wert|valeur|valore|waarde|値|值|c[oó]d(?:es?|igos?|ic[ei])|kody?|коды?|コード)[\\s:：|]*$`,
  /** Nothing says what the code or key is for. */
  bare:
    `^\\s*(?:${OWNED} )?(?:code|key|c[óo]digo|codice|kode?|код|clave|chave|clé|chiave|klucz|ключ|コード|キー)(?: is)?[\\s:：|*]*$`,
  identifier:
    `<(?:[gu]?u?ids?|kid|identifi\\p{L}*|commit|blob|tree|revision|version|sha\\d*|md5|hash(?:es)?|checksum|digest|fingerprints?|name|number|order|invoice
    |reference|serial|transaction|address|path|user|login|account|etag
    |iban|sku|(?:post|postal|zip|product|item) code|c[oó]d(?:e|igo) postal|postleitzahl
    |n[uú]m[eé]ro|numer|номер|empreinte|huella|отпечаток|х[еэ]ш)>|nummer>|prüfsumme|kennung|идентификатор|名|番号|[编单]号|指[纹紋]|哈希|ハッシュ
    |#[\\s:：|]*$|^\\s*(?:tracking|trace|request)>`,
  /** Makes a key one that is meant to be known. */
  public:
    `<(?:p[uú]b+li\\p{L}*|ssh|gpg|pgp|host|site|client|session|cache|object|idempotency)>|öffentlich|openba|открыт|публичн|公[開钥]|クライアント`,
};

export type Hint = keyof typeof HINTS;

const PATTERNS = Object.fromEntries(
  Object.entries(HINTS).map(([hint, terms]) => [hint, new RegExp(pattern(terms), "i")]),
) as Record<Hint, RegExp>;

export function hasHint(text: string, ...hints: Hint[]): boolean {
  return hints.some((hint) => PATTERNS[hint].test(text));
}

export function isPublicKey(label: string): boolean {
  return hasHint(label, "key") && hasHint(label, "public");
}

/** Whether it warns that something cannot be looked up later. */
export function saysShownOnce(line: string): boolean {
  return hasHint(line, "once") && hasHint(line, "shown");
}

const SUGGESTING: Hint[] = [
  "credential",
  "key",
  "licence",
  "code",
  "issue",
  "paste",
  "authentication",
  "invitation",
  "purpose",
];
const ANY = new RegExp(pattern(SUGGESTING.map((hint) => HINTS[hint]).join("|").replace(/[<>]/g, "")), "i");

/** For texts that were run together, where words have no ends. False only if nothing in them suggests a secret. */
export function mayHint(joined: string): boolean {
  return joined.includes("://") || ANY.test(joined) || hasHint(joined, "once");
}
