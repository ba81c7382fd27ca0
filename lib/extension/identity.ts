// The names by which the browser, the extension and noracu know each other.
export const BROWSERS = ["chrome", "safari"] as const;
export type UserBrowser = typeof BROWSERS[number];

/** Chrome derives an extension's id from this public key, which keeps the id the same in any folder. */
export const CHROME_KEY =
  "MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAs1tqzpMhPwS3y4VsDuf7/TsC82c/k67J6X+6zhiq96dACqmXBHv8gsxmhABJLG7mbMXLq5SkSDbMbGxjmBYnq33GYaHHE0RaDFtrupWD8ko7nt751477uHGRvjWorZXgJNFWKVE6tDwCbrYBd5oXrq1PlGVih+K6SofSBUdT8NlFoK7pp5VKEvdCMBgxwLdpxNCnJd1vGqmdqsqumtiMduFeyDMhETOXsAPEizCAR5Hmar88g07e+yUlb8MFFJuHnPXeYzJZHYFCKCeSe3cS1W9KZ7d/w7VuWYwExaS/9o4RO6H/snynUmvFhNhmPBl+Z44bt/EgpQD3bYeuQPctMQIDAQAB";
export const CHROME_ORIGIN = "chrome-extension://eeoajimballgdohnaacjfpemehnafnld";
/** The native-messaging host that reads the tokens. */
export const HOST_NAME = "dev.noracu.tokens";
