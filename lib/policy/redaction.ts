export const REDACTED = "[redacted]";

/** Whole parameter names, in lower case and without `-` or `_`, that carry a credential. */
const CREDENTIAL_NAMES = new Set(
  `token accesstoken refreshtoken idtoken idtokenhint authtoken oauthtoken oauthverifier oauthsignature
  bearer bearertoken sessiontoken securitytoken apitoken privatetoken resettoken resetpasswordtoken
  confirmationtoken verificationtoken logintoken invitetoken magictoken csrf xsrf csrftoken xsrftoken tokenhash
  authenticitytoken session sessionid sessionkey sessid sid jsessionid phpsessid jwt auth authorization
  authkey authcode apikey xapikey accesskey secretkey privatekey secret clientsecret clientassertion assertion
  codeverifier oobcode password passwd pwd pass passcode passphrase otp totp signature sig hmac
  credential credentials samlresponse samlart xamzsignature xamzcredential xamzsecuritytoken awsaccesskeyid
  xgoogsignature xgoogcredential`.split(/\s+/),
);

const USER_INFO = /((?:\b[a-z][a-z\d+.-]{0,20}:|^|(?<=["'(\s=]))\/\/)[^\s/?#"<>]+@/gi;
/** A run of text from a `?`, `#`, `;` or `&` to the end of the address that it is part of. */
const PARAMETERS = /[?#;&][^\s"<>`]+/g;
const PARAMETER = /([?#;&])([\w%.[\]-]+)=([^&#;?]*)/g;

/** Hides the credentials of every URL in the text, absolute or relative, and changes nothing else. */
export function redactUrls(text: string): string {
  const withoutUsers = text.includes("@") ? text.replace(USER_INFO, `$1${REDACTED}@`) : text;
  return text.includes("=") ? withoutUsers.replace(PARAMETERS, (run) => redactParameters(run)) : withoutUsers;
}

function redactParameters(run: string, depth = 0): string {
  const hasState = run.matchAll(PARAMETER).some((match) => plainName(match[2]!) === "state");
  let result = "";
  let done = 0;
  for (const { 0: whole, 2: name, 3: value, index } of run.matchAll(PARAMETER)) {
    if (index < done) continue;
    const plain = plainName(name!);
    const start = index + whole.length - value!.length;
    if (CREDENTIAL_NAMES.has(plain) || (plain === "code" && hasState)) {
      // A credential may itself hold `;` or `?`. Closing punctuation belongs to the text around the URL.
      const secret = /^[^&#]*/.exec(run.slice(start))![0].replace(/[)',.]{1,3}$/, "");
      if (!secret) continue;
      result += run.slice(done, start) + REDACTED;
      done = start + secret.length;
    } else if (depth < 3 && hidesCredential(value!, depth)) {
      result += run.slice(done, start) + REDACTED;
      done = start + value!.length;
    }
  }
  return result + run.slice(done);
}

/** Sign-in pages pass whole URLs along, encoded, as in `next=%2Fcb%3Ftoken%3D…`. */
function hidesCredential(value: string, depth: number): boolean {
  if (!value.includes("%")) return false;
  const inner = percentDecoded(value);
  return redactParameters(inner, depth + 1) !== inner || inner.search(USER_INFO) >= 0;
}

/** `user[password]` counts as `password`. */
function plainName(name: string): string {
  return percentDecoded(name).toLowerCase().replace(/^.*\[(.+)\]$/, "$1").replace(/[-_[\]]/g, "");
}

function percentDecoded(text: string): string {
  return text.replace(/%([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
}
