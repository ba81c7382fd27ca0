/** A home folder with that secrets.toml. Use it with `using`. */
export function homeWithSecrets(toml) {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "noracu-test-" }));
  const file = `${path}/secrets.toml`;
  Deno.writeTextFileSync(file, typeof toml === "string" ? toml : toml(path), { mode: 0o600 });
  return { path, file, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

/** The same for a whole test file. Returns the folder. */
export function secretsHome(toml) {
  const home = homeWithSecrets(toml);
  addEventListener("unload", home[Symbol.dispose]);
  return home.path;
}
