export const MASK = "[redacted]";
const SECRET_NAME =
  "(?:authorization|api[-_]?key|(?:private|access)[-_]?key|secret|token|passw(?:or)?d|passphrase|credential|cookie)";
const SECRET_KEY = new RegExp(SECRET_NAME, "i");
const VALUE = String.raw`(?:\\?"[^"]*"|'[^'\s][^']*'(?=[\s;&|)']|$)|[^\s"';&|)]+)`;

/** The first group of each is kept, and the rest of its match is masked. */
const SECRETS = [
  /((?:authorization|cookie)\s{0,3}:\s{0,3})[^"'\n]+/gi,
  /(\b(?:bearer|basic) )[\w.~+/=-]{8,}/gi,
  new RegExp(String.raw`(${SECRET_NAME}[\w-]{0,40}\\?["']?(?:=|: ?))${VALUE}`, "gi"),
  new RegExp(
    String.raw`(--[\w-]{0,40}${SECRET_NAME}[\w-]{0,40} +(?!-)|\b\w{0,40}_(?:KEY|PASS|PWD|PAT|AUTH)=)${VALUE}`,
    "gi",
  ),
  new RegExp(String.raw`(\b(?:aws_secret_access_key|_authToken) +)${VALUE}`, "gi"),
  /(:\/\/[^\s/:@]{0,200}:)[^\s/]{1,500}(?=@)/g,
  /(:\/\/)[\w.~-]{16,500}(?=:?@)/g,
  /((?:^|\s)(?:-u ?|--user[ =])["']?)[\w.-]{16,500}(?=:["'\s]|:$)/g,
  /((?:^|\s)(?:-u ?|--user[ =]|--proxy-user[ =])["']?[\w.@-]{1,200}:)(?!\d+\s)[^\s"']+/g,
  new RegExp(
    String.raw`(\b(?:(?:mysql\w*|mariadb)\b[^\n;|&]{0,200}? -p(?! )|(?:sshpass|login)\b[^\n;|&]{0,200}? -p ?|redis-cli\b[^\n;|&]{0,200}? -a ))${VALUE}`,
    "g",
  ),
  /()\b(?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|npm_|hf_|AIza|AKIA|ASIA)[\w-]{16,}/g,
  /()\beyJ[\w-]{8,}\.[\w.-]{8,}/g,
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----)[^']*/g,
];

/** Every pattern above needs one of these words. Most texts have none, and so are spared the slow patterns. */
const MAY_HOLD_SECRET = new RegExp(
  String.raw`${SECRET_NAME}|b(?:earer|asic) |_(?:KEY|PASS|PWD|PAT|AUTH)=|://|(?:^|\s)-(?:u|-user|-proxy-user)|mysql|mariadb|sshpass|login|redis-cli|\b(?:gh._|github_pat|glpat-|[sr]k[-_]|xox|npm_|hf_|AIza|A[KS]IA|eyJ)|-----BEGIN`,
  "i",
);

/** Masks what looks like a credential. A secret that looks like any other word is not recognised. */
export const maskSecrets = (text: string): string =>
  MAY_HOLD_SECRET.test(text) ? SECRETS.reduce((result, secret) => result.replace(secret, `$1${MASK}`), text) : text;

export const redactIfSecret = (key: string, value: unknown): unknown =>
  value !== null && value !== undefined && SECRET_KEY.test(key) ? MASK : value;

export const redactSecretFields = <T>(value: T): T => JSON.parse(JSON.stringify(value, redactIfSecret));
